"""The studio's screen: opening, saving, and never losing what was typed."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFileDialog, QHBoxLayout, QMessageBox, QWidget

from core.classroom.draft import Conflict, Draft, open_draft
from core.classroom.level_edits import id_from
from core.errors import InputError
from core.level.illustrations import Illustrations, no_illustrations
from desktop_app.screens.studio.bench import Bench
from desktop_app.screens.studio.boxes import FieldBox
from desktop_app.screens.studio.start import StartPage
from desktop_app.screens.teacher import TeacherPage
from desktop_app.widgets.basics import Card, button, label, message_box
from desktop_app.widgets.files import ask_where_to_save, documents_folder
from desktop_app.widgets.pack_pictures import pictures_for_file

if TYPE_CHECKING:
    from desktop_app.window import Window

WATCH_MS = 1000  # Looked at by the clock, because network drives do not announce changes.


class StudioScreen(TeacherPage):
    def __init__(self, window: Window, file: str | Path | None = None) -> None:
        super().__init__(window)
        self.draft: Draft | None = None
        self.page: QWidget = QWidget(self)
        self._back_words = self.back_button.text()
        self.state = label("", "muted")
        self.state.setWordWrap(False)
        self.title_label.setWordWrap(False)
        self.title_label.setMinimumWidth(1)
        self.save_button = button(self.tr("Save"), self.save, "primary")
        self._save_as_button = button(self.tr("Save as…"), self.save_as)
        for part in (self.state, button(self.tr("Open…"), self.ask_to_open), self._save_as_button):
            self.header.addWidget(part)
        self.header.addWidget(self.save_button)
        self.body.setSpacing(6)
        self.body.addWidget(self._make_alarm())
        QShortcut(QKeySequence.StandardKey.Save, self, self.save)
        QShortcut(QKeySequence.StandardKey.Open, self, self.ask_to_open)
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self.follow_file)
        self._watch.start()
        self._show(open_draft(window.data_folder, Path(file)) if file else None)

    def go_back(self) -> None:
        if self.draft:
            self.switch_to(None)
        else:
            super().go_back()

    def may_leave(self) -> bool:
        if self._keep():
            return True
        box = message_box(
            self, self.tr("Your changes are not saved anywhere. Leave, and lose them?")
        )
        box.setStandardButtons(
            QMessageBox.StandardButton.Discard | QMessageBox.StandardButton.Cancel
        )
        box.setDefaultButton(QMessageBox.StandardButton.Cancel)
        return box.exec() == QMessageBox.StandardButton.Discard

    def switch_to(self, draft: Draft | None) -> None:
        if self.may_leave():
            self._show(draft)

    def ask_to_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, self.tr("Open a level"), str(self._folder), "*.json"
        )
        if name and self.may_leave():
            try:
                self._show(open_draft(self.game.data_folder, Path(name)))
            except InputError as error:
                self.game.notify(str(error))

    def save(self) -> None:
        if self.draft and self.draft.file:
            self.save_to(self.draft.file)
        else:
            self.save_as()

    def save_as(self) -> None:
        if self.draft:
            usual = self.draft.file or self._folder / f"{id_from(self.draft.title)}.json"
            title = self.tr("Save the level")
            ask_where_to_save(self, title, usual, "json", lambda file: self.save_to(file.resolve()))

    def save_to(self, file: Path) -> None:
        assert self.draft and isinstance(self.page, Bench)
        self._finish_typing()
        self.follow_file()
        has_moved = file != self.draft.file
        try:
            self.draft.save(file)
        except Conflict as conflict:
            self._sound_alarm(str(conflict), is_conflict=True)
        except OSError as error:
            message = self.tr("Not saved: {0} ({1}). Try Save as…, somewhere else.")
            self._sound_alarm(message.format(file, error.strerror))
        else:
            self.page.form.id_follows_title = False
            self.alarm.hide()
            if has_moved and self.page.preview.level:  # It may have entered a pack, or left one.
                self.page.show_level(self.page.preview.level)
        self._keep()

    def follow_file(self) -> None:
        if self.draft and isinstance(self.page, Bench):
            try:
                if self.draft.follow():
                    self.page.replace(self.draft.text)
            except Conflict as conflict:
                self._sound_alarm(str(conflict), is_conflict=True)
            self._refresh()

    def settle(self, keep_mine: bool) -> None:
        assert self.draft and isinstance(self.page, Bench)
        with suppress(OSError):  # The conflict then stays, and so do both texts.
            self.draft.settle(keep_mine)
            self.page.replace(self.draft.text)
            self.alarm.hide()
            self.game.notify(
                self.tr("The other version is kept as a draft, on the studio's first page.")
            )

    @property
    def _folder(self) -> Path:
        return self.draft.file.parent if self.draft and self.draft.file else documents_folder()

    def _make_alarm(self) -> Card:
        self.alarm, self.alarm_label = Card("problem"), label()
        self.alarm.body.setContentsMargins(14, 6, 8, 6)
        self.mine_button = button(self.tr("Keep mine"), partial(self.settle, True))
        self.theirs_button = button(self.tr("Take the file's"), partial(self.settle, False))
        self.alarm.body.addLayout(row := QHBoxLayout())
        row.addWidget(self.alarm_label, 1)
        row.addWidget(self.mine_button)
        row.addWidget(self.theirs_button)
        return self.alarm

    def _sound_alarm(self, text: str, is_conflict: bool = False) -> None:
        self.alarm_label.setText(text)
        self.mine_button.setVisible(is_conflict)
        self.theirs_button.setVisible(is_conflict)
        self.alarm.show()

    def _show(self, draft: Draft | None) -> None:
        self.page.blockSignals(True)
        self.page.hide()
        self.page.deleteLater()
        self.alarm.hide()
        self.draft = draft
        self.page = self._bench(draft) if draft else self._start_page()
        self.body.addWidget(self.page, 1)
        if isinstance(self.page, StartPage):
            next(iter(self.page.template_buttons.values())).setFocus()
        self.back_button.setText(self.tr("← Studio") if draft else self._back_words)
        self.back_button.setAccessibleName(self.back_button.text().removeprefix("← "))
        self.save_button.setVisible(bool(draft))
        self._save_as_button.setVisible(bool(draft))
        self._refresh()
        self.follow_file()

    def _start_page(self) -> StartPage:
        page = StartPage(self.game.data_folder)
        page.chosen.connect(self.switch_to)
        return page

    def _bench(self, draft: Draft) -> Bench:
        bench = Bench(draft.text, self._pictures)
        bench.form.id_follows_title = draft.file is None
        bench.changed.connect(self._take_text)
        bench.paused.connect(self._store)
        return bench

    def _pictures(self) -> Illustrations:
        if not (self.draft and self.draft.file):
            return no_illustrations
        packs = [pack.path for pack in self.game.shelf.packs.values()]
        return pictures_for_file(self.draft.file, packs)

    def _take_text(self) -> None:
        assert self.draft and isinstance(self.page, Bench)
        self.draft.text = self.page.json.text()
        self._refresh()

    def _finish_typing(self) -> None:
        """A name is changed only when its box is left."""
        if isinstance(box := QApplication.focusWidget(), FieldBox):
            box.finished.emit()

    def _keep(self) -> bool:
        self._finish_typing()
        self.follow_file()
        return self._store()

    def _store(self) -> bool:
        """Whether the work is now safe on disk."""
        try:
            if self.draft:
                self.draft.keep()
        except OSError as error:
            if self.draft and self.draft.is_unsaved:
                message = self.tr("No spare copy can be kept ({0}), so save your work now.")
                self._sound_alarm(message.format(error.strerror))
                return False
        self._refresh()
        return True

    def _refresh(self) -> None:
        draft = self.draft
        name = draft.file.name if draft and draft.file else self.tr("New level")
        self.title_label.setText(name if draft else self.tr("Level studio"))
        self.setAccessibleName(self.title_label.text())
        saved = self.tr("Saved") if draft and draft.file else ""
        self.state.setText(self.tr("Not saved yet") if draft and draft.is_unsaved else saved)
