"""The game's one window: who is playing, and where they may go."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
)

from core.classroom.access import PinRequirement, get_class_requirement, list_teacher_requirements
from core.classroom.settings import (
    is_masking_enabled,
    list_settings_conflicts,
    load_settings,
    settings_for,
)
from core.errors import InputError
from core.level.catalog import Catalog, load_catalog
from core.masking.policy import set_masking_active
from core.model.whereabouts import look_for_models_in, set_chosen_gpt2_directory, share_models_from
from core.progress.journal import Journal
from core.progress.learners import Learner, find_learner, pin_of
from core.progress.preferences import load_preferences, save_preferences
from core.progress.progress import Progress, record_floors_won
from core.progress.story import OPENING_LEVEL, take_opening
from desktop_app.frame import Frame
from desktop_app.preloading import import_exclusively
from desktop_app.screens.registry import SCREENS, TEACHER_ONLY
from desktop_app.style import apply_preferences

if TYPE_CHECKING:
    from core.classroom.shelf import Shelf


class Window(Frame):
    """Call `start`, or `sign_in`, to put the first screen in it."""

    def __init__(self, data_folder: Path, catalog: Catalog | None = None) -> None:
        self.preferences = load_preferences(data_folder)
        apply_preferences(self.preferences)
        super().__init__()
        self.data_folder = data_folder
        self.catalog = catalog or load_catalog()
        self.today: Callable[[], date] = date.today
        self._journal: Journal | None = None
        self._level_to_open: str | None = None
        self._is_teacher = False
        self.verified_pins: set[str] = set()
        """The hashes of the PINs typed since the teacher's pages were entered."""
        self._notified_conflicts: list[str] = []
        self._shelf: Shelf | None = None
        self.class_settings = self.learner_settings = load_settings(data_folder)
        look_for_models_in(data_folder)
        set_chosen_gpt2_directory(self.preferences.gpt2_directory)
        share_models_from(self.class_settings.models_folder)
        self._apply_masking()
        self.setAcceptDrops(True)

    @property
    def signed_in(self) -> bool:
        return self._journal is not None

    @property
    def journal(self) -> Journal:
        assert self._journal is not None, "nobody is signed in"
        return self._journal

    @property
    def learner(self) -> Learner:
        return self.journal.learner

    @property
    def progress(self) -> Progress:
        """Worked out afresh each time, so keep it in a variable for a loop."""
        settings = self.learner_settings
        return Progress(self.catalog, self.journal, settings.open_floors, settings.assigned)

    @property
    def shelf(self) -> Shelf:
        from core.classroom.shelf import Shelf

        if self._shelf is None:
            self._shelf = Shelf(self.catalog, self.data_folder, self.class_settings.pack_folders)
        return self._shelf

    def reload_class(self) -> None:
        """Take in what a teacher has changed. After a fault, the last good settings stay."""
        try:
            if os.path.lexists(self.data_folder):
                self.class_settings = load_settings(self.data_folder)
                self._notify_conflicts()
        except InputError as error:
            self.notify(str(error))
        settings, self._shelf = self.class_settings, None
        self.learner_settings = settings_for(self.learner, settings) if self.signed_in else settings
        share_models_from(settings.models_folder)
        self._apply_masking()

    def start(self, level: str | None = None) -> None:
        """Greet the last player, or ask who is playing. Then open `level`, if one is given."""
        self._level_to_open = level
        learner = find_learner(self.data_folder, self.preferences.last_learner)
        if learner:
            self.admit(learner)
        else:
            self.go("players")

    def admit(self, learner: Learner) -> None:
        """Sign a learner in, after their PIN if they have one."""
        if stored := pin_of(learner):
            self.go("pin", stored=stored, then=partial(self.welcome, learner), name=learner.name)
        else:
            self.welcome(learner)

    def welcome(self, learner: Learner) -> None:
        """Sign in. A new player goes straight to the opening, unless other work is waiting."""
        has_errand = self._level_to_open is not None
        self.sign_in(learner)
        has_errand |= bool(self.learner_settings.assignments)
        if not has_errand and take_opening(self.progress, self.journal):
            self.go("play", level=OPENING_LEVEL, is_opening=True)

    def as_teacher(self, action: Callable[[], object]) -> None:
        """Do something, after the teacher's PIN of each class that applies."""
        try:
            requirements = [] if self._is_teacher else self._list_teacher_requirements()
        except InputError as error:
            self.notify(str(error))
            return
        pending = [each for each in requirements if not each.is_satisfied(self.verified_pins)]
        if not pending:
            self._is_teacher = True
            action()
            return
        [stored] = pending[0].accepted_pins

        def unlock() -> None:
            self.verified_pins.add(stored)
            self.as_teacher(action)

        has_several = len({each.accepted_pins for each in requirements}) > 1
        self.go("pin", stored=stored, then=unlock, owner=pending[0].owner if has_several else "")

    def follow_changes(self, learners: list[Learner]) -> None:
        """The learner who is signed in may have been renamed, merged or deleted."""
        if self._journal:
            same = [learner for learner in learners if learner.id == self.learner.id]
            self._journal = self.banner.journal_of(same[0]) if same else None

    def play(self, level: str) -> None:
        """Open a level, first asking who is playing if that is not known."""
        if self.signed_in:
            self.go("play", level=level)
        else:
            self._level_to_open = level
            self.go("players")

    def open_files(self, paths: list[Path]) -> None:
        """Bring in files of work, play a level file, or else install packs."""
        from core.classroom.homework import is_work_file

        if all(map(is_work_file, paths)):
            self.go("arrival", paths=paths)
        elif paths[0].suffix.lower() == ".json":
            self.play(str(paths[0]))
        else:
            self.as_teacher(partial(self.go, "packs", add=tuple(paths)))

    def sign_in(self, learner: Learner) -> None:
        self._journal = self.banner.journal_of(learner)
        self._remember(learner)
        self.go("tower")
        if self.journal.read_errors:
            message = self.tr("Some saved work cannot be read, so stars may be missing. {0}")
            self.notify(message.format(self.journal.read_errors[0]))
        level, self._level_to_open = self._level_to_open, None
        if level:
            self.go("play", level=level)

    def go(self, name: str, /, **arguments: object) -> None:
        """Open a screen of `SCREENS`, once the last may be left and any PIN has been given."""
        if self.current and not self.current.may_leave():
            return
        if name in TEACHER_ONLY and not self._is_teacher:
            self.as_teacher(partial(self.go, name, **arguments))
            return
        self._is_teacher &= name in TEACHER_ONLY
        if name not in (*TEACHER_ONLY, "pin"):
            self.verified_pins.clear()
        name = "players" if name == "tower" and not self.signed_in else name
        self._keep_floors_won()
        if name == "players" and self.signed_in and pin_of(self.learner):
            self._journal = None  # Or the next person could simply go back.
        self.open_screen(lambda: import_exclusively(SCREENS[name])(self, **arguments))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_files([Path(url.toLocalFile()) for url in event.mimeData().urls()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self._keep_floors_won()
        may_leave = self.current is None or self.current.may_leave()
        event.setAccepted(may_leave and self.banner.may_quit())

    def _list_teacher_requirements(self) -> list[PinRequirement]:
        """If the class's file has gone out of reach, the PIN last seen still counts."""
        self.reload_class()
        last_seen = get_class_requirement(self.data_folder, self.class_settings.teacher_pin)
        requirements = [*list_teacher_requirements(self.data_folder), last_seen]
        return [each for each in requirements if each.accepted_pins]

    def _apply_masking(self) -> None:
        """The files are read again only if this class has turned masking off."""
        set_masking_active(self.class_settings.masking or is_masking_enabled(self.data_folder))

    def _notify_conflicts(self) -> None:
        conflicts = list_settings_conflicts(self.data_folder)
        if conflicts and conflicts != self._notified_conflicts:
            self.notify(conflicts[0])
        self._notified_conflicts = conflicts

    def _keep_floors_won(self) -> None:
        if self._journal:
            record_floors_won(self.catalog, self._journal)

    def _remember(self, learner: Learner) -> None:
        if self.preferences.last_learner != learner.id:
            self.preferences.last_learner = learner.id
            with suppress(OSError):  # The cost is one more click at the next start.
                save_preferences(self.data_folder, self.preferences)
