"""Wins a level, or visits a screen, through the real window and as a player would."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from core.errors import InputError
from core.model.whereabouts import gpt2_folder
from desktop_app.screens.lab.screen import LabScreen
from desktop_app.screens.play import PlayScreen
from desktop_app.screens.warm_up import WarmUpScreen
from desktop_app.tasks import hands

if TYPE_CHECKING:
    from desktop_app.window import Window


def play_to_win(window: Window, level: str, screenshots: Path | None = None) -> None:
    """Raises an InputError if the level does not open, or its solution does not win."""
    window.go("tower")
    window.go("play", level=level, afresh=True)
    if isinstance(warm_up := window.current, WarmUpScreen):
        hands.wait_while(lambda: warm_up.is_waiting)
        if warm_up.error:
            raise warm_up.error
    if not isinstance(screen := window.current, PlayScreen):
        raise InputError(f"It did not open. {window.toast.message.text()}")
    area, play = screen.area, screen.play

    def photograph(moment: str) -> None:
        _photograph(window, screenshots, f"{play.level.id}-{moment}")

    while not play.won:
        photograph(f"{play.step + 1}")
        area.task.act_out(play.rule.solution())
        photograph(f"{play.step + 1}-solved")
        hands.click(area.panel.main_button)
        hands.wait_while(lambda: area.is_marking)
        if not play.solved:
            said = area.note_card.note.text if area.note_card else ""
            raise InputError(f"The solution to “{play.rule.task.id}” did not win. {said}")
        if not play.won:
            hands.click(area.panel.main_button)
    photograph("won")
    if len(window.progress.stars(play.key)) < 3:
        raise InputError("A perfect play did not earn three stars.")


def visit(window: Window, name: str, screenshots: Path | None = None) -> None:
    """Raises an InputError if a screen does not open. The lab must show GPT-2, if it is here."""
    before = window.current
    window.go(name, **({"folder": gpt2_folder()} if name == "lab" else {}))
    if (screen := window.current) is before:
        raise InputError(f"It did not open. {window.toast.message.text()}")
    if isinstance(screen, LabScreen):
        hands.wait_while(lambda: screen.loader.errand.busy or screen.work.errand.busy)
        if screen.work.bench is None or screen.work.problem.text():
            raise InputError(screen.work.problem.text() or screen.loader.message.text())
    _photograph(window, screenshots, f"screen-{name}")


def _photograph(window: Window, folder: Path | None, name: str) -> None:
    settle()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        if not window.grab().save(str(folder / f"{name}.png")):
            raise InputError(f"Screenshots cannot be saved in {folder}.")


def settle() -> None:
    """Let layouts, painting and deletions catch up."""
    for _ in range(2):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
