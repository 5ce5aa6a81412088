"""Views for a task that names none, and the numbers that a task needs on screen."""

from collections.abc import Collection, Sequence
from itertools import batched

from core.level.calculation import Calculation, Plan
from core.level.syntax import names_in
from core.level.task_format import BaseTask, ChooseTask, EnterTask, RankTask
from core.level.text import text_in
from core.level.text_functions import HOMES
from core.level.view_format import BarsView, BaseView, MatrixView, TokensView, VectorsView
from core.ops.node import Node
from core.ops.trace import ancestors
from core.play.scene import role_of

MOST_VIEWS = 4
MOST_IN_A_VIEW = 6
MAX_VIEW_ENTRIES = 12
_SHOW_THEIR_NUMBERS = ("matrix", "heatmap", "bars", "features", "numbers", "network")
_MODEL_CALLS = {f"{name}()" for name, module in HOMES.items() if module != "core.level.text"}


def needs_results_shown(task: BaseTask) -> bool:
    """Whether the player watches results change or appear, or the author chose what to hide."""
    match task:
        case ChooseTask():
            return task.predict or task.hide is not None
        case RankTask():
            return task.hide is not None
    return not isinstance(task, EnterTask)


def create_input_views(calculation: Calculation, names: Sequence[str]) -> list[BaseView]:
    """Views that write out `names`: tables for numbers, and chips for texts."""
    texts = [name for name in names if text_in(calculation[name])]
    arrays = [name for name in names if name not in texts and calculation[name].ndim <= 2]
    views: list[BaseView] = [*_create_tables(arrays)]
    if texts:
        views.append(TokensView(type="tokens", of=texts[:MAX_VIEW_ENTRIES], numbers=False))
    return views


def _create_tables(names: Sequence[str]) -> list[MatrixView]:
    batches = batched(names, MAX_VIEW_ENTRIES, strict=False)
    return [MatrixView(type="matrix", of=list(batch)) for batch in batches]


def find_inputs(
    calculation: Calculation,
    expressions: Sequence[str],
    known: Collection[Node],
    hidden: Collection[Node],
) -> list[str]:
    """The names to start from when `expressions` are worked by hand, in the level's order.

    They are the givens, the `known` results, and results that nobody works out: constants and a
    model's output. Any other result, and any that is `hidden`, is replaced by its own inputs.
    """
    plan, level = calculation.plan, calculation.level
    inputs, visited = set[str](), set[str]()
    pending = [name for text in expressions for name in _list_references(plan, text)]
    while pending:
        if (name := pending.pop()) in visited or name not in plan.names:
            continue
        visited.add(name)
        node = calculation[name]
        if name in level.given or (
            node not in hidden and (node in known or _is_data(calculation, name))
        ):
            inputs.add(name)
        else:
            pending += _list_references(plan, level.compute[name])
    return [name for name in plan.names if name in inputs]


def _is_data(calculation: Calculation, name: str) -> bool:
    node, expression = calculation[name], calculation.level.compute[name]
    references = _list_references(calculation.plan, expression)
    if references & _MODEL_CALLS:
        return True
    return references.isdisjoint(calculation.plan.names) and bool(node.ndim or not node.op)


def _list_references(plan: Plan, expression: str) -> set[str]:
    """The names and calls in `expression`, and in the bodies of the level's functions it calls."""
    references = set(names_in(expression))
    for name, (parameters, body) in plan.functions.items():
        if f"{name}()" in names_in(expression):
            references |= _list_references(plan, body) - set(parameters)
    return references


def fitting_views(calculation: Calculation, expressions: Sequence[str]) -> list[BaseView]:
    """Arrows for short vectors, bars for shares and tables for the rest of what these rest on."""
    needed = (name for text in expressions for name in calculation.plan.needs(text))
    names = dict.fromkeys(needed) or calculation.level.given
    nodes = {name: calculation[name] for name in names if calculation[name].ndim <= 2}
    shares = [name for name, node in nodes.items() if node.ndim == 1 and role_of(node) == "share"]
    vectors = [name for name, node in nodes.items() if node.ndim and name not in shares]
    features = nodes[vectors[0]].axes[-1] if vectors else None
    size = nodes[vectors[0]].shape[-1] if vectors else 0
    arrows = [n for n in vectors if (nodes[n].axes[-1], nodes[n].shape[-1]) == (features, size)]
    tables = [name for name in nodes if name not in shares]
    views: list[BaseView] = []
    if size in (2, 3):
        views.append(VectorsView(type="vectors", of=arrows[:MOST_IN_A_VIEW]))
    if tables:
        views.append(MatrixView(type="matrix", of=tables[-MOST_IN_A_VIEW:]))
    if shares:
        views.append(BarsView(type="bars", of=shares[-1:]))
    return views


def written_out(views: Sequence[BaseView]) -> set[str]:
    """The expressions whose numbers can be read off these views."""
    return {text for view in views if view.type in _SHOW_THEIR_NUMBERS for text in view.of}


def with_numbers(views: Sequence[BaseView], names: Sequence[str]) -> list[BaseView]:
    """These views, and a table of any of the names whose numbers they do not write out."""
    written = written_out(views)
    tables = _create_tables([name for name in names if name not in written])
    if views and len(views) + len(tables) > MOST_VIEWS:
        return with_numbers(views[:-1], names)
    return [*views[:1], *tables, *views[1:]]


def named_inputs(calculation: Calculation, text: str, hidden: Collection[Node]) -> list[str]:
    """The nearest names that an expression is worked out from, looking past hidden ones."""
    answer = calculation[text]
    by_node = {calculation[name]: name for name in calculation.plan.needs(text)}
    stops = by_node.keys() - {answer, *hidden}
    reached = ancestors([answer], lambda node: () if node in stops else node.inputs)
    return [by_node[node] for node in reached if node in stops and node.ndim <= 2]
