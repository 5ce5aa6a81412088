"""Colours and type. Painters read `look` each time they paint, so a change shows at once."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor, QFont

FONT_FAMILY = "Inter"
# Supplies the few signs that Inter lacks, such as ᵀ and ∇.
SYMBOL_FAMILY = "DejaVu Sans"


@dataclass(frozen=True, eq=False)
class Palette:
    """Every colour of one theme."""

    window: str
    card: str
    well: str
    line: str
    grid: str
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    bad: str
    positive: str
    negative: str
    # One colour for each role that a number can have, in text, plots and wires alike.
    query: str
    key: str
    value: str
    weight: str
    activation: str
    share: str
    # The scene behind the tower, and the light of each floor from the lobby up to the roof.
    sky: str
    horizon: str
    land: str
    wall: str
    floors: tuple[str, ...]


DARK = Palette(
    window="#0d1120",
    card="#191e36",
    well="#0d1120",
    line="#2f385f",
    grid="#222946",
    text="#eef1ff",
    muted="#9ba4c7",
    accent="#ffcf5c",
    on_accent="#1a1505",
    good="#5fe3a1",
    bad="#ff8f8f",
    positive="#3f7fdc",
    negative="#d9843b",
    query="#5cc8ff",
    key="#ff8fa3",
    value="#5fe3a1",
    weight="#ffb36b",
    activation="#c9d4ff",
    share="#b79cff",
    sky="#080b18",
    horizon="#2b2f68",
    land="#0a0e1f",
    wall="#1e2444",
    floors=(
        *("#ffe3a3", "#5fe3a1", "#5cc8ff", "#ffcf5c", "#b79cff"),
        *("#ff8fa3", "#4fe0d8", "#ffb36b", "#b6e86b", "#f5a3ff"),
    ),
)

LIGHT = Palette(
    window="#eef1f9",
    card="#ffffff",
    well="#f3f5fb",
    line="#c0c8e0",
    grid="#dfe4f2",
    text="#171b33",
    muted="#525b80",
    accent="#965400",
    on_accent="#ffffff",
    good="#0b7444",
    bad="#bd2433",
    positive="#4d8ce8",
    negative="#e08a3c",
    query="#0667ad",
    key="#bb2456",
    value="#0b7444",
    weight="#a34c00",
    activation="#3c4a8c",
    share="#6a3fd0",
    sky="#b9dbfb",
    horizon="#fdf0dc",
    land="#9ccb9f",
    wall="#e9ecf6",
    floors=(
        *("#7d5f14", "#0b7444", "#0667ad", "#8f5c00", "#6a3fd0"),
        *("#bb2456", "#04706e", "#a34c00", "#47700a", "#9a2bab"),
    ),
)


@dataclass
class Look:
    """How the game looks just now."""

    palette: Palette = DARK
    text_scale: float = 1.0
    motion: bool = True

    def colour(self, name: str, alpha: float = 1.0) -> QColor:
        """A colour of the palette, by its name or role. It is shared: copy it to change it."""
        return _colour(getattr(self.palette, name), alpha)

    def floor_colour(self, floor: int, alpha: float = 1.0) -> QColor:
        return _colour(self.palette.floors[floor], alpha)

    def font(self, pixels: int = 15, bold: bool = False) -> QFont:
        font = QFont([FONT_FAMILY, SYMBOL_FAMILY])
        font.setPixelSize(round(pixels * self.text_scale))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font


@lru_cache(maxsize=512)
def _colour(code: str, alpha: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(alpha)
    return colour


look = Look()
