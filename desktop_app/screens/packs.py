"""The packs of levels from outside the tower: play them, add one, or remove one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QAbstractButton, QFileDialog, QHBoxLayout, QMessageBox

from core.classroom.pack_installer import PackConflictError, Resolution
from core.level.catalog import Entry
from core.level.packs import Pack
from core.progress.progress import STARS
from desktop_app.errand import Errand
from desktop_app.screens.base import Screen
from desktop_app.widgets.basics import Card, button, label, list_faults, message_box
from desktop_app.widgets.files import READ_ONLY, READ_ONLY_DIRECTORIES
from desktop_app.widgets.forms import Outcome, list_box, refill, row_of, titled_card

if TYPE_CHECKING:
    from desktop_app.window import Window


class PacksScreen(Screen):
    """Opens at the pack with the id `pack`, after installing `add` and taking away `remove`."""

    def __init__(
        self,
        window: Window,
        pack: str = "",
        add: tuple[Path, ...] = (),
        remove: Pack | None = None,
    ) -> None:
        super().__init__(window, self.tr("Packs"))
        self._wanted = pack
        self._packs: list[Pack] = []
        self._entries: list[Entry] = []
        self._faults: list[str] = []
        self.outcome = Outcome()
        columns = QHBoxLayout()
        columns.setSpacing(12)
        columns.addWidget(self._make_shelf(), 2)
        columns.addWidget(self._make_levels(), 3)
        self.body.addLayout(columns, 1)
        self.body.addWidget(self.outcome)
        self.errand = Errand(self, window)
        self._show_pack()
        self.outcome.say(self.tr("Reading the packs…"))
        self._pending_paths = list(add)
        self._messages: list[str] = []
        self._has_error = False
        if remove:
            uninstall = partial(window.shelf.uninstall, remove)
            self.errand.ask(uninstall, lambda _: self._install_next(), self._refuse)
        else:
            self._install_next()

    def _make_shelf(self) -> Card:
        note = self.tr("To add a pack, drop its zip or its folder on this window.")
        card = titled_card(self.tr("On the shelf"), note)
        self.packs = list_box(self.tr("Packs"))
        self.packs.currentRowChanged.connect(self._show_pack)
        self.faults_button = button("", lambda: list_faults(self, self._faults), "quiet")
        card.body.addWidget(self.packs, 1)
        add_zip = button(self.tr("Add a zip…"), self._choose_zip)
        card.body.addLayout(row_of(add_zip, button(self.tr("Add a folder…"), self._choose_folder)))
        card.body.addWidget(self.faults_button)
        self.faults_button.hide()
        return card

    def _make_levels(self) -> Card:
        card = Card()
        self.pack_title, self.blurb = label(kind="heading"), label(kind="muted")
        self.levels = list_box(self.tr("Levels"))
        self.levels.itemActivated.connect(self._play)
        self.play_button = button(self.tr("Play"), self._play, "primary")
        self.remove_button = button(self.tr("Remove this pack"), self._remove, "quiet")
        for widget in (self.pack_title, self.blurb, self.levels):
            card.body.addWidget(widget)
        card.body.addLayout(row_of(self.play_button, self.remove_button))
        return card

    def _install_next(self) -> None:
        if self._pending_paths:
            self._install(self._pending_paths.pop(0))
            return
        self.game.reload_class()
        show = partial(self._show_shelf, " ".join(self._messages), self._has_error)
        self.errand.ask(self.game.shelf.all_faults, show, self.outcome.complain)

    def _install(self, path: Path, resolution: Resolution | None = None) -> None:
        shelf = self.game.shelf

        def install() -> tuple[Pack, bool] | PackConflictError:
            known_ids = set(shelf.packs)
            try:
                pack = shelf.install(path, resolution)
            except PackConflictError as conflict:
                return conflict
            return pack, pack.id in known_ids

        self.errand.ask(install, self._handle_result, self._refuse)

    def _handle_result(self, result: tuple[Pack, bool] | PackConflictError) -> None:
        if isinstance(result, PackConflictError):
            ask = partial(self._ask_resolution, result)
            self.errand.ask(self.game.shelf.all_faults, ask, self._refuse)
            return
        pack, is_update = result
        self._wanted = pack.id
        message = self.tr("Updated “{0}”.") if is_update else self.tr("Added “{0}”.")
        self._messages.append(message.format(pack.title))
        self._install_next()

    def _ask_resolution(self, conflict: PackConflictError, faults: list[str]) -> None:
        self._wanted = conflict.old_pack.id
        self._show_shelf("", False, faults)
        box = message_box(self, str(conflict))
        box.setInformativeText(self.tr("Keep both, or replace the pack that is here?"))
        roles = QMessageBox.ButtonRole
        choices: dict[QAbstractButton, Resolution] = {
            box.addButton(self.tr("Keep both"), roles.AcceptRole): "keep_both"
        }
        if self.game.shelf.is_installed(conflict.old_pack):
            choices[box.addButton(self.tr("Replace"), roles.DestructiveRole)] = "replace"
        else:
            box.setInformativeText(self.tr("That pack is in the class's pack folder."))
        box.setDefaultButton(box.addButton(self.tr("Cancel"), roles.RejectRole))

        def resolve_conflict() -> None:
            if resolution := choices.get(box.clickedButton()):
                self._install(conflict.path, resolution)
            else:
                self._messages.append(self.tr("“{0}” was not added.").format(conflict.path.name))
                self._install_next()

        box.finished.connect(resolve_conflict)
        box.open()

    def _refuse(self, problem: str) -> None:
        self._messages.insert(0, problem)
        self._has_error = True
        self._install_next()

    def _show_shelf(self, news: str, is_problem: bool, faults: list[str]) -> None:
        self.outcome.say(news, is_problem)
        self._packs, self._faults = list(self.game.shelf.packs.values()), faults
        refill(self.packs, (pack.title for pack in self._packs))
        ids = [pack.id for pack in self._packs]
        self.packs.setCurrentRow(ids.index(self._wanted) if self._wanted in ids else 0)
        self.faults_button.setText(self.tr("Left out: {0}. Why?").format(len(faults)))
        self.faults_button.setVisible(bool(faults))
        self.levels.setFocus()

    @property
    def _pack(self) -> Pack | None:
        return self._packs[row] if (row := self.packs.currentRow()) >= 0 else None

    def _show_pack(self) -> None:
        pack, game = self._pack, self.game
        self._entries = list(pack.contents.entries.values()) if pack else []
        self.pack_title.setText(pack.title if pack else self.tr("No packs yet"))
        about = self.tr("A pack is a set of levels that a teacher, or anyone, has written.")
        self.blurb.setText(pack.blurb[:300] if pack else about)
        self.blurb.setVisible(bool(self.blurb.text()))
        progress = game.progress if game.signed_in else None
        stars = [len(progress.stars(entry.id)) if progress else 0 for entry in self._entries]
        rows = zip(stars, self._entries, strict=True)
        refill(self.levels, (f"{'★' * n:☆<{len(STARS)}}   {entry.title}" for n, entry in rows))
        self.levels.setCurrentRow(stars.index(0) if 0 in stars else 0)
        self.play_button.setEnabled(bool(self._entries))
        self.remove_button.setVisible(bool(pack and game.shelf.is_installed(pack)))

    def _play(self) -> None:
        if self.game.current is self and self.levels.currentRow() >= 0:
            self.game.play(self._entries[self.levels.currentRow()].id)

    def _remove(self) -> None:
        self.game.as_teacher(partial(self.game.go, "packs", remove=self._pack))

    def _choose_zip(self) -> None:
        path, _ = QFileDialog.getOpenFileName(
            self, self.tr("Add a pack"), "", "*.zip", options=READ_ONLY
        )
        if path:
            self.game.open_files([Path(path)])

    def _choose_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(
            self, self.tr("Add a pack"), "", READ_ONLY_DIRECTORIES
        ):
            self.game.open_files([Path(path)])
