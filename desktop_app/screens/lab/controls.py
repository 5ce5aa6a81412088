"""The lab's tabs, and the controls that belong to each."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from core.level.picture import Handle
from core.model.config import Config
from desktop_app.screens.lab.pages import Question
from desktop_app.tasks.controls import NumberControl
from desktop_app.views.canvas import scaled
from desktop_app.widgets.basics import button, label


class Controls(QWidget):
    changed = Signal(object)
    """The fields of the question that the player has just set, as a dict."""

    def __init__(self) -> None:
        super().__init__()
        self._asked = Question()
        self._pages = self._page_names()
        self.tabs = QTabBar()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tabs.setAccessibleName(self.tr("What to look at"))
        for title, _ in self._pages.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._on_tab)
        self.all_on_button = button("", lambda: self._set(heads_off=frozenset()), "quiet")
        top, self._row, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.tabs)
        top.addStretch()
        top.addWidget(self.all_on_button)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addLayout(self._row)
        self._row.setSpacing(10)
        self._pages_of: dict[QWidget, tuple[str, ...]] = {}
        self._add_pickers()
        self._add_word_boxes()
        self._add_dials()
        self.sentence = label(kind="muted")
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.sentence.setFixedHeight(round(scaled(40)))
        self._row.addWidget(self.sentence, 1)
        self.show_question(self._asked)

    def fit(self, config: Config) -> None:
        self.block_box.clear()
        self.block_box.addItems([self.tr("Block {0}").format(n + 1) for n in range(config.blocks)])
        self.head_switch.setEnabled(bool(config.attention and config.blocks))

    def show_question(self, asked: Question) -> None:
        self._asked, parts = asked, self._pages[asked.page][1]
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(self._pages).index(asked.page))
        # Hide before showing, or the window would grow to hold both pages' controls.
        for widget, pages in sorted(self._pages_of.items(), key=lambda it: asked.page in it[1]):
            widget.setVisible(asked.page in pages)
        self.part_box.clear()
        for part, title in parts.items():
            self.part_box.addItem(title, part)
        self.part_box.setCurrentIndex(self.part_box.findData(asked.part))
        self.block_box.setCurrentIndex(asked.head[0])
        self.block_box.setEnabled(asked.part not in ("journey", "embed", "position"))
        self.head_switch.setChecked(asked.head in asked.heads_off)
        off = len(asked.heads_off)
        self.all_on_button.setText(self.tr("Heads off: {0}. Put back").format(off))
        self.all_on_button.setVisible(bool(off))
        for name, dial in self.dials.items():
            dial.show_value(getattr(asked.sampling, name))

    def _page_names(self) -> dict[str, tuple[str, dict[str, str]]]:
        """Each page's title, and those of its parts."""
        attention = {
            "arcs": self.tr("Arcs"),
            "q": self.tr("Queries"),
            "k": self.tr("Keys"),
            "v": self.tr("Values"),
            "scores": self.tr("Scores"),
            "masked": self.tr("Masked scores"),
            "pattern": self.tr("Shares"),
            "z": self.tr("Blends"),
        }
        neurons = {
            "strongest": self.tr("The strongest"),
            "hidden": self.tr("All neurons"),
            "hidden_pre": self.tr("Before the bend"),
        }
        stream = {
            "journey": self.tr("One token, all blocks"),
            "embed": self.tr("Token vectors"),
            "position": self.tr("Position vectors"),
            "attention_out": self.tr("Attention's change"),
            "feed_forward_out": self.tr("Feed-forward's change"),
            "resid_post": self.tr("After the block"),
        }
        return {
            "tokens": (self.tr("Tokens"), {}),
            "embeddings": (self.tr("Embeddings"), {}),
            "attention": (self.tr("Attention"), attention),
            "neurons": (self.tr("Feed-forward"), neurons),
            "stream": (self.tr("Stream"), stream),
            "guesses": (self.tr("Guess by block"), {}),
            "next": (self.tr("Next token"), {}),
            "parameters": (self.tr("Parameters"), {}),
        }

    def _add(self, widget: QWidget, name: str, *pages: str) -> None:
        widget.setAccessibleName(name)
        self._pages_of[widget] = pages
        self._row.addWidget(widget)

    def _add_pickers(self) -> None:
        self.part_box, self.block_box = QComboBox(), QComboBox()
        for box in (self.part_box, self.block_box):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaxVisibleItems(12)
        self.part_box.activated.connect(lambda: self._set(part=self.part_box.currentData()))
        self.block_box.activated.connect(lambda n: self._set(head=(n, self._asked.head[1])))
        self.head_switch = QCheckBox(self.tr("Switch this head off"))
        self.head_switch.clicked.connect(self._switch_head)
        self._add(self.part_box, self.tr("What to show"), "attention", "neurons", "stream")
        self._add(self.block_box, self.tr("Block"), "neurons", "stream")
        self._add(self.head_switch, self.head_switch.text(), "attention")

    def _add_word_boxes(self) -> None:
        names = self.tr("one or more words"), self.tr("minus a word"), self.tr("plus a word")
        self.word_boxes = [QLineEdit(placeholderText=name, maxLength=200) for name in names]
        for sign, box in zip(("", "−", "+"), self.word_boxes, strict=True):
            if sign:
                self._add(label(sign, "heading"), sign, "embeddings")
            box.setFixedWidth(round(scaled(135 if sign else 220)))
            box.textEdited.connect(self._on_word)
            self._add(box, box.placeholderText(), "embeddings")

    def _add_dials(self) -> None:
        ranges = {
            self.tr("Temperature"): Handle("temperature", 0, 3, 0.05),
            self.tr("Top-k (0: all)"): Handle("top_k", 0, 50, 1),
            self.tr("Top-p"): Handle("top_p", 0, 1, 0.01),
        }
        self.dials: dict[str, NumberControl] = {}
        for name, handle in ranges.items():
            dial = self.dials[handle.name] = NumberControl(name, handle)
            dial.caption.setWordWrap(False)
            dial.slider.setFixedWidth(round(130 / scaled(1) ** 2))
            dial.moved.connect(partial(self._on_dial, handle.name))
            self._add(dial, name, "next")
        self.seed_box = QSpinBox(prefix=self.tr("Seed "), maximum=9999, value=1)
        self.seed_box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.seed_box.setFixedWidth(round(scaled(130)))
        self._add(self.seed_box, self.tr("Seed"), "next")

    def _set(self, **fields: object) -> None:
        self.changed.emit(fields)

    def _on_tab(self, position: int) -> None:
        page = list(self._pages)[position]
        self._set(page=page, part=next(iter(self._pages[page][1]), ""))

    def _switch_head(self) -> None:
        self._set(heads_off=self._asked.heads_off ^ {self._asked.head})

    def _on_word(self) -> None:
        self._set(words=tuple(box.text() for box in self.word_boxes))

    def _on_dial(self, name: str, value: float) -> None:
        setting = {name: round(value) if name == "top_k" else value}
        self._set(sampling=replace(self._asked.sampling, **setting))  # type: ignore[arg-type]
