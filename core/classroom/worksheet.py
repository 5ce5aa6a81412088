"""One variant of a level as questions for paper or Moodle, where all tasks are seen at once.

So each question is drawn up with the answers of all of them hidden, and not only its own.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.level.calculation import Plan
from core.level.format import Level
from core.level.illustrations import Illustrations, no_illustrations
from core.level.markup import escape_block_marker
from core.level.picture import Shown
from core.level.task_format import BaseTask, ChooseTask, EnterTask
from core.level.text import text_in
from core.level.view_format import BaseView
from core.masking.masks import mask_text
from core.notation import ENGLISH, Notation
from core.ops.arithmetic import log
from core.ops.moves import stack
from core.ops.node import Cell, Node
from core.ops.trace import ancestors, sites
from core.ops.trigonometry import cos, cos_degrees, sin, sin_degrees
from core.play.choose import ChooseRule
from core.play.dealing import deal, rule_for
from core.play.fitting_views import named_inputs, written_out
from core.play.rule import Rule
from core.play.scene import Scene, blanks_in
from core.play.veil import Veil

MOST_SHEETS = 500
MOST_CELLS_PRINTED, MOST_COLUMNS_PRINTED = 120, 12
_REPEATS_BEFORE_GIVING_UP = 60
_MOST_SOURCES = 5  # With more, a short task would have become a long one.
_ONLY_PICTURES = ("curve", "surface", "paint", "tokens")
_CALCULATOR_REMARKS = {
    (log,): "Logarithms are natural: use ln on a calculator.",
    (sin_degrees, cos_degrees): "Angles are in degrees.",
    (sin, cos): "Angles are in radians.",
}


class NotForPaper(Exception):
    """Why a task cannot be done away from the game."""


@dataclass(frozen=True)
class Table:
    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    caption: str = field(default="", compare=False)
    """The title of the view that it comes from."""


@dataclass(frozen=True)
class Question:
    prompt: str
    tables: tuple[Table, ...]
    options: tuple[str, ...]
    remarks: tuple[str, ...]
    """Plain sentences that stand in for what the game would show or calculate."""
    rule: Rule[Any] = field(compare=False)


@dataclass(frozen=True)
class Sheet:
    """Two sheets are equal if they read the same. Texts are Markdown, except the title."""

    title: str
    intro: str
    questions: tuple[Question, ...]
    variant: int = field(compare=False)
    pictures: Illustrations = field(compare=False)


class Worksheets:
    """Makes a level's sheets. `notes` gathers what the teacher should be told about them."""

    def __init__(
        self, level: Level, notation: Notation = ENGLISH, pictures: Illustrations = no_illustrations
    ) -> None:
        self._pictures = pictures
        self.level, self._plan, self._notation = level, Plan(level), notation
        self._left_out = {task.id: why for task in level.tasks if (why := _why_not(task))}
        self._shortage = ""

    @property
    def notes(self) -> list[str]:
        tasks = (task for task in self.level.tasks if task.id in self._left_out)
        notes = [f"the {t.type} task “{t.id}” is left out: {self._left_out[t.id]}" for t in tasks]
        return [f"{self.level.id}: {note}." for note in (*notes, self._shortage) if note]

    def different(self, count: int) -> Iterator[Sheet]:
        """Up to `count` sheets, no two of them alike."""
        seen: set[Sheet] = set()
        variant = repeats = 0
        while len(seen) < count and repeats < _REPEATS_BEFORE_GIVING_UP:
            sheet = self.sheet(variant)
            if not sheet.questions:
                return
            variant += 1
            if sheet in seen:
                repeats += 1
            else:
                repeats = 0
                seen.add(sheet)
                yield sheet
            if not self.level.is_random:
                break
        if len(seen) < count:
            self._shortage = f"only {len(seen)} of the {count} variants can be different"

    def sheet(self, variant: int) -> Sheet:
        dealt = deal(self._plan, variant, self._notation)
        rules = [rule_for(task, dealt) for task in self.level.tasks if not _why_not(task)]
        questions: list[Question] = []
        above: set[Table] = set()
        above_number = 0
        for rule in rules:
            try:
                question = _question(rule, rules, questions)
            except NotForPaper as why:
                self._left_out[rule.task.id] = str(why)
                continue
            if not above.issuperset(question.tables):
                above, above_number = set(question.tables), len(questions) + 1
            elif question.tables:
                remark = f"Use the numbers in question {above_number}."
                question = replace(question, tables=(), remarks=(remark, *question.remarks))
            questions.append(question)
        # The intro leads into the first task, and may tell the player to drag something.
        has_intro = questions and questions[0].rule.position == 0
        intro = _filled(self.level.intro, rules[0], _secrets(rules)) if has_intro else ""
        return Sheet(self.level.title, intro, tuple(questions), variant, self._pictures)


def given_tables(rule: Rule[Any]) -> list[Table]:
    """Every given that is small enough to print."""
    names = [name for name in rule.level.given if _fits(rule.calculation[name])]
    return [_table(_scene([name], rule, []).shown(name), rule.notation) for name in names]


def has_paper_tasks(level: Level) -> bool:
    return not all(map(_why_not, level.tasks))


def _why_not(task: BaseTask) -> str:
    if isinstance(task, ChooseTask) and task.predict:
        return "it is a guess before a reveal"
    return "" if task.type in ("enter", "choose", "rank") else "it can be played only on screen"


def _question(rule: Rule[Any], rules: Sequence[Rule[Any]], earlier: Sequence[Question]) -> Question:
    secrets, options = _secrets(rules), list[str]()
    if isinstance(rule, ChooseRule):
        others = _secrets([other for other in rules if other is not rule])
        options = [_filled(option.text, rule, others) for option in rule.task.options]
        if options != rule.option_texts():
            raise NotForPaper("its options would give away another answer")
    question_numbers = {
        rule.calculation[task.answer]: number
        for number, question in enumerate(earlier, 1)
        if isinstance(task := question.rule.task, EnterTask) and task.cells is None
    }
    tables = tuple(dict.fromkeys(_tables(rule, secrets, question_numbers)))
    prompt = _filled(rule.task.prompt, rule, secrets)
    remarks = tuple(_list_remarks(rule, question_numbers))
    return Question(prompt, tables, tuple(map(escape_block_marker, options)), remarks, rule)


def _list_remarks(rule: Rule[Any], question_numbers: dict[Node, int]) -> Iterator[str]:
    """Which earlier answers the task builds on, and which calculator keys and mode it needs."""
    working = ancestors(
        (rule.calculation[text] for text in rule.subjects),
        lambda node: () if node in question_numbers else node.inputs,
    )
    for node, number in question_numbers.items():
        if node in working and node.op:
            name = f" ({node.name})" if node.name else ""
            yield f"Use your answer to question {number}{name}."
    used = {step.op for step in sites(working, question_numbers)}
    for operations, remark in _CALCULATOR_REMARKS.items():
        if used.intersection(operations):
            yield remark


def _tables(rule: Rule[Any], secrets: list[Cell], answered: Collection[Node]) -> Iterator[Table]:
    """The numbers that the game shows. For any that paper cannot, those that they come from."""
    calculation, in_game = rule.calculation, rule.scene(rule.start())
    told = blanks_in(rule.task.prompt, calculation.plan.names)
    entries = [(view, text) for view in rule.views for text in view.of]
    drawn = [text for view, text in entries if view.type not in _ONLY_PICTURES]
    on_paper = _scene([*drawn, *told, *calculation.level.given], rule, secrets)

    def is_complete(text: str) -> bool:
        shown = on_paper.shown(text)
        return calculation[text] in answered or (
            _is_whole(shown) and (text in told or _fits(shown.node))
        )

    def find_sources(texts: Sequence[str]) -> list[str]:
        return _sources(rule, {*answered, *(calculation[t] for t in texts if is_complete(t))})

    if isinstance(rule.task, EnterTask) and written_out(rule.views) and find_sources([]):
        numeric = [(view, text) for view, text in entries if written_out([view])]
        if not find_sources([*told, *(text for _, text in numeric)]):
            entries = numeric  # The diagrams would add only tables that the task does not need.
    for view, text in entries:
        if view.type == "story":  # Its entries run on as one text.
            parts = (text_in(on_paper.shown(entry).node) for entry in view.of)
            story = mask_text("".join(part.unmasked_text for part in parts if part))
            yield Table(view.title, (), (), ((story,),))
        elif view.type not in _ONLY_PICTURES and _is_printable(shown := on_paper.shown(text)):
            yield _create_view_table(view, shown, rule.notation)
    wanted = [text for _, text in entries if _is_known(in_game.shown(text))]
    if rule.task.type != "enter" and any(
        t not in drawn or not _fits(calculation[t]) for t in wanted
    ):
        raise NotForPaper("it needs its picture")
    has_intro_values = rule.position > 0 and "{{" in rule.level.intro
    if has_intro_values or not all(t in (*drawn, *told) and is_complete(t) for t in wanted + told):
        sources = find_sources([*told, *(text for _, text in entries if text in drawn)])
        if len(sources) > _MOST_SOURCES:
            raise NotForPaper("its numbers cannot be printed without giving away another answer")
        for name in sources:
            if not _is_printable(shown := on_paper.shown(name)):
                raise NotForPaper(f"“{name}” is too large to print")
            yield _table(shown, rule.notation)


def _create_view_table(view: BaseView, shown: Shown, notation: Notation) -> Table:
    """The table of one entry of `view`, labelled with what the drawing would have made plain."""
    table = _table(shown, notation)
    if written_out([view]) and view.title:  # A diagram's title speaks of the diagram.
        adds_name = shown.node.name.casefold() not in ("", view.title.casefold())
        title = table.title if adds_name or len(view.of) > 1 else ""
        table = replace(table, caption=view.title, title=title)
    if view.type != "network":
        return table
    hidden_layers = [f"hidden {number}" for number in range(1, shown.node.value.size - 1)]
    has_labels = len(set(table.columns)) > 1
    columns = table.columns if has_labels else ("inputs", *hidden_layers, "outputs")
    return replace(table, title="size of each layer", columns=columns)


def _sources(rule: Rule[Any], printed: set[Node]) -> list[str]:
    """The givens that the task rests on, other than through what is printed already."""
    calculation, givens = rule.calculation, rule.level.given
    printed = set(ancestors(printed, lambda node: node.inputs if node.op is stack else ()))
    needed = {name for text in rule.subjects for name in calculation.plan.needs(text)}
    unseen = {calculation[name] for name in needed if name not in givens} - printed
    names = (name for text in rule.subjects for name in named_inputs(calculation, text, unseen))
    return [name for name in names if calculation[name] not in printed]


def _secrets(rules: Sequence[Rule[Any]]) -> list[Cell]:
    return [cell for rule in rules for cell in rule.secret]


def _scene(texts: Sequence[str], rule: Rule[Any], secrets: list[Cell]) -> Scene:
    visible = Veil([rule.calculation[text] for text in texts], secrets).drawn({})
    return Scene(rule.calculation, [], visible, rule.style)


def _filled(text: str, rule: Rule[Any], secrets: list[Cell]) -> str:
    return _scene(blanks_in(text, rule.calculation.plan.names), rule, secrets).fill(text)


def _is_known(shown: Shown) -> bool:
    return not np.isnan(shown.node.value).all()


def _is_whole(shown: Shown) -> bool:
    return not np.isnan(shown.node.value).any()


def _fits(node: Node) -> bool:
    is_narrow = not node.ndim or node.shape[-1] <= MOST_COLUMNS_PRINTED
    return bool(text_in(node)) or (is_narrow and node.value.size <= MOST_CELLS_PRINTED)


def _is_printable(shown: Shown) -> bool:
    return _fits(shown.node) and _is_known(shown)


def _table(shown: Shown, notation: Notation) -> Table:
    def written(value: float) -> str:
        if shown.percent and np.isfinite(value):
            return notation.percent(value, max(shown.decimals - 2, 0))
        return notation.show(value, shown.decimals, trim=True).replace(" ", "\u00a0")

    if words := text_in(shown.node):
        return Table(shown.label, (), (), ((words.text,),))
    rows, columns = (None, None, *shown.node.axes)[-2:]
    cells = tuple(tuple(map(written, row)) for row in np.atleast_2d(shown.node.value).tolist())
    return Table(shown.label, tuple(rows or ()), tuple(columns or ()), cells)
