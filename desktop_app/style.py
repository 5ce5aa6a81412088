"""Dresses Qt's own widgets in the current `look`."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from core.progress.preferences import Preferences
from core.resources import ASSETS
from desktop_app.theme import DARK, LIGHT, look

_ROLE = QPalette.ColorRole
_PALETTE_ROLES = {
    "window": [_ROLE.Window],
    "well": [_ROLE.Base],
    "card": [_ROLE.Button, _ROLE.AlternateBase, _ROLE.ToolTipBase],
    "text": [_ROLE.WindowText, _ROLE.Text, _ROLE.ButtonText, _ROLE.ToolTipText],
    "muted": [_ROLE.PlaceholderText],
    "accent": [_ROLE.Highlight, _ROLE.Accent],
    "on_accent": [_ROLE.HighlightedText],
    "query": [_ROLE.Link],
}
_TEXT_PIXELS = {"caption_size": 12, "heading_size": 20, "title_size": 28}
_LARGE_TEXT = 1.25


def install_style(app: QApplication) -> None:
    """Load the bundled fonts and the base style. Call once, before `apply_look`."""
    for font in (ASSETS / "fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(font))
    app.setStyle("Fusion")


def apply_look() -> None:
    """Restyle every widget, after `look` has changed."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setPalette(_palette())
    app.setFont(look.font())
    app.setStyleSheet(_sheet())


def apply_preferences(preferences: Preferences) -> None:
    look.motion = not preferences.reduced_motion
    palette = LIGHT if preferences.theme == "light" else DARK
    text_scale = _LARGE_TEXT if preferences.large_text else 1.0
    if (palette, text_scale) != (look.palette, look.text_scale):
        look.palette, look.text_scale = palette, text_scale
        apply_look()


def _palette() -> QPalette:
    palette = QPalette(look.colour("card"), look.colour("window"))
    for name, roles in _PALETTE_ROLES.items():
        for role in roles:
            palette.setColor(role, look.colour(name))
    return palette


def _sheet() -> str:
    sizes = {name: f"{look.font(pixels).pixelSize()}px" for name, pixels in _TEXT_PIXELS.items()}
    return Template((ASSETS / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(look.palette) | sizes,
        icons=(ASSETS / "icons").as_posix(),
        tick="tick-dark" if look.palette is DARK else "tick-light",
        accent_hover=look.colour("accent").lighter(115).name(),
    )
