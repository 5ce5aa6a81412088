"""A level as a form. Each change is handed on as the level's whole new text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QVBoxLayout,
    QWidget,
)

from core.classroom import level_edits as edits
from core.classroom.field_texts import SLIPS
from core.classroom.level_edits import Data, Steps
from core.classroom.level_form import Adder, Field, Group, place_of, sections
from core.errors import InputError
from core.level.places import is_within
from core.play.review import Finding
from desktop_app.screens.studio.boxes import FieldBox, Offers
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, Scroller, button, label

_LABEL_WIDTH = 96


class Form(Scroller):
    edited = Signal(str, bool)
    """The new text, and whether this carries on from the last edit, in the same field."""
    unapplied_changed = Signal(object, bool)
    """Findings for the fields whose text is refused, and whether a new name awaits Enter."""
    undone = Signal()
    redone = Signal()

    def __init__(self, names: Offers, slips: Offers) -> None:
        super().__init__()
        self.id_follows_title = False
        self.inputs: dict[str, QWidget] = {}
        """By place. A name's box is under its place with “ name” added."""
        self.messages: dict[str, QLabel] = {}
        self._names, self._slips = names, slips
        self._data: Data = {}
        self._unread: dict[str, str] = {}
        self._typed_names: dict[Steps, str] = {}
        """What each name box holds, where that is not the name in the level."""
        self._findings: Sequence[Finding] = ()
        self._last_typed: Steps | None = None

    def load(self, text: str, focus: str = "") -> None:
        focus = focus or next((p for p, box in self.inputs.items() if box.hasFocus()), "")
        top = self.verticalScrollBar().value()
        for box in self.inputs.values():
            box.blockSignals(True)
        self.inputs, self.messages, self._unread, self._last_typed = {}, {}, {}, None
        if old := self.takeWidget():
            old.deleteLater()  # One of its own buttons may be what asked for this.
        self.setWidget(self._page(text))
        self._typed_names = {
            steps: name
            for steps, name in self._typed_names.items()
            if _get_name_path(steps) in self.inputs
        }
        self._report_unapplied()
        QTimer.singleShot(0, self, partial(self._come_back, top, focus))

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self._findings, causes = findings, dict[str, str]()
        for finding in findings:
            causes.setdefault(self._nearest(finding.place), finding.cause)
        causes |= self._find_input_errors()
        for place, message in self.messages.items():
            message.setText(f"✕ {causes[place]}" if place in causes else "")
            message.setVisible(place in causes)
            if box := self.inputs.get(place):
                box.setAccessibleDescription(causes.get(place, ""))

    def discard_unapplied(self) -> None:
        """Forget what the fields hold beyond the level's text. They show that at the next load."""
        self._typed_names, self._unread = {}, {}
        self._report_unapplied()

    def go_to(self, place: str) -> bool:
        """Focus the field at a place, or the first of its card. False if the form has none."""
        nearest = self._nearest(place)
        found = [
            box for at, box in self.inputs.items() if is_within(at.removesuffix(" name"), nearest)
        ]
        if box := self.inputs.get(nearest) or (nearest and found and found[0]):
            box.setFocus()
            self.ensureWidgetVisible(box, 0, 120)
        return bool(box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            if self._typed_names:  # The last edit never reached the level's history.
                self.discard_unapplied()
                self.load(edits.written(self._data))
            else:
                self.undone.emit()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.redone.emit()
        else:
            super().keyPressEvent(event)

    def _find_input_errors(self) -> dict[str, str]:
        """The error of each field whose text is refused, by the field's key in `inputs`."""
        errors = dict(self._unread)
        for steps, name in self._typed_names.items():
            try:
                edits.check_new_name(self._data, name.strip())
            except InputError as error:
                errors[_get_name_path(steps)] = str(error)
        return errors

    def _report_unapplied(self) -> None:
        errors = self._find_input_errors()
        is_name_pending = any(_get_name_path(steps) not in errors for steps in self._typed_names)
        self.show_findings(self._findings)
        findings = [Finding(cause, json_path, 0) for json_path, cause in errors.items()]
        self.unapplied_changed.emit(findings, is_name_pending)

    def _nearest(self, place: str) -> str:
        return max((at for at in self.messages if is_within(place, at)), key=len, default="")

    def _come_back(self, top: int, focus: str) -> None:
        self.verticalScrollBar().setValue(top)
        if box := self.inputs.get(focus):
            box.setFocus()
        elif focus:
            self.go_to(focus)

    def _page(self, text: str) -> QWidget:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 8, 4, 8)
        try:
            self._data = edits.read_data(text)
        except InputError:
            column.addWidget(label(self.tr("Mend the JSON, and the form will come back."), "muted"))
        else:
            for section in sections(self._data):
                column.addWidget(label(section.title.upper(), "caption"))
                for group in section.groups:
                    column.addWidget(self._card(group))
                column.addLayout(self._buttons(section.adders))
        column.addStretch()
        return page

    def _card(self, group: Group) -> Card:
        card = Card()
        card.body.setContentsMargins(12, 8, 10, 8)
        card.body.setSpacing(5)
        lines = [self._row(row) for row in group.rows]
        if group.title:
            lines.insert(0, head := QHBoxLayout())
            head.addWidget(label(group.title), 1)
        if group.steps:
            remove = button(
                "✕", partial(self._change, partial(_remove, steps=group.steps)), "quiet"
            )
            remove.setAccessibleName(self.tr("Remove {0}").format(group.title or group.steps[-1]))
            lines[0].addWidget(remove)
        for line, row in zip(lines, [[]] * bool(group.title) + group.rows, strict=True):
            card.body.addLayout(line)
            for field in (field for field in row if field.control != "kind"):
                get_path = _get_name_path if field.control == "name" else place_of
                self._add_message(card, get_path(field.steps))
        if group.steps:
            self._add_message(card, place_of(group.steps))
        card.body.addLayout(self._buttons(group.adders))
        return card

    def _add_message(self, card: Card, json_path: str) -> None:
        if json_path not in self.messages:
            card.body.addWidget(self.messages.setdefault(json_path, label("", "problem")))

    def _row(self, fields: list[Field]) -> QHBoxLayout:
        row = QHBoxLayout()
        for field in fields:
            caption, box = label(field.label, "muted"), self._input(field)
            if field is fields[0]:
                caption.setFixedWidth(round(_LABEL_WIDTH * look.text_scale))
            box.setAccessibleName(f"{field.label}, {place_of(field.steps)}")
            suffix = f" {field.control}" if field.control in ("name", "kind") else ""
            self.inputs[place_of(field.steps) + suffix] = box
            row.addWidget(caption)
            row.addWidget(box, 1)
        return row

    def _input(self, field: Field) -> QWidget:
        value = edits.value_at(self._data, field.steps)
        if field.control == "tick":
            tick = QCheckBox()
            tick.setChecked(bool(value))
            tick.toggled.connect(lambda on: self._set(field, on or None))
            return tick
        if field.control == "name":
            name = FieldBox(self._typed_names.get(field.steps, str(field.steps[-1])), False, None)
            name.textChanged.connect(partial(self._track_name, field, name))
            name.finished.connect(partial(self._rename, field))
            return name
        if field.choices:
            return self._menu(field, field.steps[-1] if field.control == "kind" else value)
        offers = self._slips if field.spelling is SLIPS else self._names
        spelling = field.spelling
        box = FieldBox(
            spelling.shown(value), spelling.has_lines, offers if spelling.is_code else None
        )
        box.setPlaceholderText(field.example)
        box.textChanged.connect(partial(self._type, field, box))
        return box

    def _menu(self, field: Field, value: Any) -> QComboBox:
        menu, values = _Menu(), [choice for _, choice in field.choices]
        menu.addItems([words for words, _ in field.choices])
        menu.setCurrentIndex(values.index(value) if value in values else -1)
        menu.activated.connect(lambda index: self._pick(field, values[index]))
        return menu

    def _buttons(self, adders: list[Adder]) -> QHBoxLayout:
        row = QHBoxLayout()
        if len(adders) == 1:
            row.addWidget(button(f"+ {adders[0][0]}", partial(self._change, adders[0][1]), "quiet"))
        elif adders:
            row.addWidget(opener := button(self.tr("+ Add a task"), lambda: None, "quiet"))
            opener.setMenu(menu := QMenu(opener))
            for words, change in adders:
                menu.addAction(words, partial(self._change, change))
        row.addStretch()
        return row

    def _type(self, field: Field, box: FieldBox) -> None:
        text, place = box.text(), place_of(field.steps)
        self._unread.pop(place, None)
        try:
            value = field.spelling.read(text) if text.strip() else "" if field.is_needed else None
        except InputError as error:
            value, self._unread[place] = text, str(error)
        if field.steps == ("title",) and self.id_follows_title:
            id_box = self.inputs["id"]
            assert isinstance(id_box, FieldBox)
            id_box.blockSignals(True)
            id_box.setPlainText(edits.id_from(text))
            id_box.blockSignals(False)
            self._data["id"] = id_box.text()
        self.id_follows_title &= field.steps != ("id",)
        self._set(field, value)
        self._report_unapplied()

    def _set(self, field: Field, value: Any) -> None:
        edits.put(self._data, field.steps, value)
        carries_on, self._last_typed = field.steps == self._last_typed, field.steps
        self.edited.emit(edits.written(self._data), carries_on)

    def _pick(self, field: Field, value: Any) -> None:
        if field.control == "menu":
            self._set(field, value)
        elif value != field.steps[-1]:
            edits.set_kind(self._data, str(field.steps[1]), value)
            self._rebuild(f"{place_of((*field.steps[:-1], value))} kind")

    def _track_name(self, field: Field, box: FieldBox) -> None:
        self._typed_names[field.steps] = box.text()
        if box.text().strip() == field.steps[-1]:
            del self._typed_names[field.steps]
        self._report_unapplied()

    def _rename(self, field: Field) -> None:
        is_refused = _get_name_path(field.steps) in self._find_input_errors()
        if is_refused or field.steps not in self._typed_names:
            return
        new = self._typed_names.pop(field.steps).strip()
        edits.rename(self._data, str(field.steps[-1]), new)
        focus = next((place for place, other in self.inputs.items() if other.hasFocus()), "")
        self._rebuild(focus.replace(place_of(field.steps), place_of((field.steps[0], new))))

    def _change(self, change: Callable[[Data], Steps]) -> None:
        self._rebuild(place := place_of(change(self._data)))
        if isinstance(name := self.inputs.get(f"{place} name"), FieldBox):
            name.selectAll()  # So that typing replaces the name that it was given.
            QTimer.singleShot(0, name, name.setFocus)

    def _rebuild(self, focus: str) -> None:
        self.edited.emit(text := edits.written(self._data), False)
        self._findings = ()
        self.load(text, focus)


def _get_name_path(steps: Steps) -> str:
    return f"{place_of(steps)} name"


def _remove(data: Data, steps: Steps) -> Steps:
    edits.put(data, steps, None)
    return ()


class _Menu(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form past it must not change the level.
