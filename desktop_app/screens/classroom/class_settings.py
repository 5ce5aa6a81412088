"""The teacher's PIN, the class's folders, downloads and masking. Each change is saved at once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QLineEdit, QVBoxLayout

from core.classroom.settings import (
    ClassSettings,
    are_downloads_allowed,
    change_settings,
    is_masking_enabled,
    point_to,
    portable_path,
    update_settings,
)
from core.classroom.settings_file import FILE_NAME
from core.progress.storage import new_id
from core.resources import program_folder
from desktop_app.screens.teacher import TeacherPage
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.forms import Outcome, confirm, row_of, titled_card
from desktop_app.widgets.pin_form import PinForm

if TYPE_CHECKING:
    from desktop_app.window import Window


class ClassSettingsPage(TeacherPage):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Class settings"))
        self.outcome = Outcome()
        self._boxes: dict[str, QLineEdit] = {}
        left, columns = QVBoxLayout(), QHBoxLayout()
        left.addWidget(self._make_pin_card(), 1)
        left.addWidget(self._make_rules_card(), 1)
        columns.setSpacing(12)
        columns.addLayout(left, 2)
        columns.addWidget(self._make_folders_card(), 3)
        self.body.addLayout(columns, 1)
        self.body.addWidget(self.outcome)
        self._refresh()
        self.pin_form.first.setFocus()

    def choose(self, key: str, folder: Path | None) -> None:
        """Set one of the folders, or with None clear it. Pack folders are added to."""

        def compute_changes(settings: ClassSettings) -> dict[str, Any]:
            if folder is None:
                return {key: None}
            encode_path = partial(portable_path, data_folder=self.game.data_folder)
            if key == "pack_folders":
                directories = dict.fromkeys([*settings.pack_folders, folder])
                return {key: list(map(encode_path, directories))}
            return {key: encode_path(folder)}

        self._update(compute_changes)

    def _make_pin_card(self) -> Card:
        note = self.tr("It keeps learners out of these pages, the studio and the answers.")
        card = titled_card(self.tr("Teacher's PIN"), note)
        is_set = bool(self.game.class_settings.teacher_pin)
        self.pin_form = PinForm(is_set, self._save_pin)
        card.body.addWidget(self.pin_form)
        card.body.addStretch()
        return card

    def _make_rules_card(self) -> Card:
        card = titled_card(self.tr("Rules"))
        self.downloads = QCheckBox(self.tr("Learners may download GPT-2"))
        self.downloads.clicked.connect(lambda allowed: self._save(downloads=allowed))
        self.masking = QCheckBox(self.tr("Mask offensive words in what models write"))
        self.masking.clicked.connect(self._request_masking)
        self.salt_button = button(self.tr("Deal new numbers"), lambda: self._save(salt=new_id()))
        note = self.tr("Each learner has their own numbers. This changes what they get next.")
        card.body.addWidget(self.masking)
        card.body.addWidget(self.downloads)
        card.body.addLayout(row_of(self.salt_button))
        card.body.addWidget(label(note, "muted"))
        card.body.addStretch()
        return card

    def _make_folders_card(self) -> Card:
        card = titled_card(self.tr("Folders"))
        here = self._add_folder(card, "data_folder", self.tr("Everyone's work is kept in"))
        card.body.addLayout(row_of(here, button(self.tr("Share…"), self._share), stretch=here))
        for key, purpose in {
            "hand_in_folder": self.tr("Hand-ins go to"),
            "pack_folders": self.tr("Packs for the whole class are in"),
            "models_folder": self.tr("One copy of GPT-2 for everyone is in"),
        }.items():
            box = self._add_folder(card, key, purpose)
            choose = button(self.tr("Choose…"), partial(self._browse, key))
            clear = button(self.tr("Clear"), partial(self.choose, key, None), "quiet")
            choose.setAccessibleDescription(purpose)
            clear.setAccessibleDescription(purpose)
            card.body.addLayout(row_of(box, choose, clear, stretch=box))
        card.body.addStretch()
        return card

    def _add_folder(self, card: Card, key: str, purpose: str) -> QLineEdit:
        card.body.addSpacing(6)
        card.body.addWidget(label(purpose, "muted"))
        self._boxes[key] = QLineEdit(readOnly=True, placeholderText=self.tr("None"))
        self._boxes[key].setAccessibleName(purpose)
        return self._boxes[key]

    def _refresh(self) -> None:
        self.game.reload_class()
        settings = self.game.class_settings
        self.downloads.setChecked(are_downloads_allowed(self.game.data_folder))
        self.masking.setChecked(is_masking_enabled(self.game.data_folder))
        self._boxes["data_folder"].setText(str(self.game.data_folder))
        self._boxes["pack_folders"].setText("; ".join(map(str, settings.pack_folders)))
        self._boxes["hand_in_folder"].setText(str(settings.hand_in_folder or ""))
        self._boxes["models_folder"].setText(str(settings.models_folder or ""))

    def _browse(self, key: str) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self._boxes[key].accessibleName()):
            self.choose(key, Path(folder))

    def _share(self) -> None:
        ask = partial(QFileDialog.getExistingDirectory, self)
        shared = ask(self.tr("Choose a folder that every computer can write to"))
        where = self.tr("Where shall {0} go? It works beside the program").format(FILE_NAME)
        if shared and (beside := ask(where, str(program_folder()))):
            done = self.tr(
                "Saved {0}. Put it beside the program on each computer, and start the game again. "
                "To keep what is here, first copy all that is in {1} into {2}."
            ).format(Path(beside, FILE_NAME), self.game.data_folder, shared)
            self.outcome.attempt(partial(point_to, Path(shared), Path(beside)), done)

    def _request_masking(self, is_enabled: bool) -> None:
        if is_enabled:
            self._save(masking=None)
            return
        self.masking.setChecked(True)
        question = self.tr(
            "With masking off, models can show obscene, sexual or abusive words to everyone who "
            "plays here. Turn it off?"
        )
        confirm(self, question, {self.tr("Turn masking off"): partial(self._save, masking=False)})

    def _save_pin(self, pin: str | None) -> None:
        change_settings(self.game.data_folder, teacher_pin=pin)
        if pin:
            self.game.verified_pins.add(pin)
        self._refresh()

    def _save(self, **changes: Any) -> None:
        is_saved = self._update(lambda _: changes)
        switches = {"masking": self.masking, "downloads": self.downloads}
        if is_saved and any(changes.get(k) is (not box.isChecked()) for k, box in switches.items()):
            self.outcome.complain(self.tr("Saved, but this computer's default class overrides it."))

    def _update(self, compute_changes: Callable[[ClassSettings], dict[str, Any]]) -> bool:
        update = partial(update_settings, self.game.data_folder, compute_changes)
        is_saved = self.outcome.attempt(update, self.tr("Saved."))
        self._refresh()
        return is_saved
