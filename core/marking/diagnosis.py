"""Finds the mistake behind a wrong answer, by making each known mistake and comparing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from core.errors import InputError
from core.marking.key import Key, Unfair, within
from core.marking.precision import Precision
from core.marking.routes import TypedAnswer
from core.marking.tolerance import replay_steps
from core.ops.library import slips_of
from core.ops.node import Array, Index, Node
from core.ops.operation import Slip
from core.ops.trace import ancestors, rebuild, sites

MOST_NAMED = 3
NEGLIGIBLE_CHANGE = 1e-3

Sites = dict[Node, tuple[Node, ...]]
_Made = tuple[Node, Slip, list[Node]]


@dataclass(frozen=True)
class Mistake:
    """A slip made at a step (or at several, of which this is the last), and where it leads."""

    slip: Slip
    step: Node
    wrong_step: Node
    result: Node
    owners: tuple[Node, ...] = ()
    """The operations whose steps contain `step`, outermost first."""
    is_repeated: bool = False
    """The slip is made at several steps at once."""
    candidate_sites: tuple[Node, ...] = ()
    """If the slip explains the answer at any one of several steps: the operations they are in."""


def diagnose(
    key: Key, typed: Array, shape: Index, right: Array, likely: Collection[str] = ()
) -> list[Mistake]:
    """The slips that lead to what was typed, best first. `right` flags the cells that are right."""
    fits = []
    for mistake in mistakes(key):
        precision = key.precision if mistake.slip.is_named_in(likely) else _unlikely_precision(key)
        if (cells := _fit(key, mistake.result, typed, shape, right, precision)) is not None:
            unexplained = not cells.all()  # A slip made in some cells, but not in the others.
            fits.append((float(unexplained), mistake))
    return _select_best(fits, likely)


def find_nearest_slips(typed: TypedAnswer, likely: Collection[str]) -> tuple[float, list[Mistake]]:
    """The least distance from `typed` to a slip's routes (∞ if none is near), and those slips.

    A slip need not have been made in the cells that match the true value.
    """
    key, fits = typed.key, []
    is_true = typed.match_cells(key.truth)
    for mistake in mistakes(key):
        if mistake.result.shape != key.answer.shape or _is_negligible(mistake):
            continue
        cells = key.of(mistake.result.value)
        is_unchanged = within(cells, key.truth, key.unit * 1e-9)
        is_near = within(typed.values, cells, _widest(key, cells))
        if (is_true | is_near).all() and not (is_true | is_unchanged).all():
            results = cells[None]
            with suppress(InputError):  # Its working is over the limit for a replay.
                results = np.vstack([results, key.of(replay_steps(mistake.result, key.precision))])
            fits.append((typed.measure_distance(np.where(is_true, key.truth, results)), mistake))
    return min((distance for distance, _ in fits), default=np.inf), _select_best(fits, likely)


def _is_negligible(mistake: Mistake) -> bool:
    """Whether the slip hardly changes its own step, as when a norm's eps is left out."""
    expected, actual = mistake.step.value, mistake.wrong_step.value
    is_comparable = mistake.slip.general and expected.shape == actual.shape
    return is_comparable and bool(within(actual, expected, NEGLIGIBLE_CHANGE * abs(expected)).all())


def _select_best(fits: list[tuple[float, Mistake]], likely: Collection[str]) -> list[Mistake]:
    """One mistake for each slip with the least error, in `fits` of (error, mistake).

    If too many slips fit to name them all, it names only those in `likely`.
    """
    best_rank = min(((error, mistake.slip.general) for error, mistake in fits), default=None)
    by_slip = defaultdict(list)
    for error, mistake in fits:
        if (error, mistake.slip.general) == best_rank:
            by_slip[mistake.slip.id].append(mistake)
    best = [_merge_sites(group) for group in by_slip.values()]
    expected = [mistake for mistake in best if mistake.slip.is_named_in(likely)]
    others = [mistake for mistake in best if not mistake.slip.is_named_in(likely)]
    return expected + others if len(best) <= MOST_NAMED else expected


def _merge_sites(group: list[Mistake]) -> Mistake:
    """The first of one slip's fits, with `candidate_sites` set if they are at different steps."""
    steps = {mistake.step: mistake.owners for mistake in group if not mistake.is_repeated}
    # A fit inside an operation that itself fits is the same site.
    distinct = [(*owners, step)[0] for step, owners in steps.items() if not steps.keys() & owners]
    candidates = tuple(dict.fromkeys(reversed(distinct))) if len(distinct) > 1 else ()
    return replace(group[0], candidate_sites=candidates)


def mistakes(key: Key) -> Iterator[Mistake]:
    """Each slip at each step, last steps first; then each slip at all its steps at once."""
    yield from _own_mistakes(key)
    open_steps, steps = sites([key.answer], key.settled - {key.answer}), sites([key.answer])
    by_slip = _made(steps)
    place = {step: position for position, step in enumerate(steps)}
    singles = (made for group in by_slip.values() for made in group)
    for made in sorted(singles, key=lambda made: -place[made[0]]):
        yield from _carried_through(key.answer, [made], steps)
    for group in by_slip.values():
        still_open = [made for made in group if made[0] in open_steps]
        ways = [group] if len(still_open) == len(group) else [group, still_open]
        for together in ways:
            if len(together) > 1 and not together[0][1].general:
                yield from _carried_through(key.answer, together, steps)


def require_caught(key: Key, slip_ids: Sequence[str]) -> None:
    """Raise Unfair unless each of these slips leads to an answer of its own."""
    steps = sites([key.answer], key.settled - {key.answer})
    by_slip = _made(steps, slip_ids)
    outcomes = {slip_id: _outcomes(key, slip_id, by_slip[slip_id], steps) for slip_id in slip_ids}
    for (first, ours), (second, theirs) in combinations(outcomes.items(), 2):
        if not all(_apart(a, b) for a in ours for b in theirs):
            raise Unfair(f"The slips “{first}” and “{second}” lead to the same answer.")


_Outcome = tuple[Index, Array, Array]
"""A result's shape, its asked cells and their tolerance."""


def _outcomes(key: Key, slip_id: str, group: list[_Made], steps: Sites) -> list[_Outcome]:
    found = [mistake for mistake in _own_mistakes(key) if mistake.slip.id == slip_id]
    found += _carried_through(key.answer, group, steps) if group else []
    outcomes = _usable(key, found)
    if not outcomes:
        raise Unfair(f"The slip “{slip_id}” cannot be made in this calculation.")
    truth = (key.answer.shape, key.truth, key.tolerance)
    singles = group if len(group) > 1 else []
    alone = [m for made in singles for m in _carried_through(key.answer, [made], steps)]
    # At one step of several it may well change nothing. But it must not be nearly right.
    changed = [o for o in _usable(key, alone) if _apart(o, truth, margin=0)]
    if not all(_apart(outcome, truth) for outcome in (*outcomes, *changed)):
        raise Unfair(f"The slip “{slip_id}” leads to the right answer, or too near it.")
    return outcomes


def _usable(key: Key, found: list[Mistake]) -> list[_Outcome]:
    results = [(mistake.result, _cells(key, mistake.result)) for mistake in found]
    return [
        (result.shape, cells, _allowed(key, result, key.precision))
        for result, cells in results
        if not (np.isnan(cells) | np.isposinf(cells)).any()
    ]


def _apart(a: _Outcome, b: _Outcome, margin: float = 1) -> bool:
    return a[0] != b[0] or not within(a[1], b[1], margin * (a[2] + b[2]) + 1e-12).all()


def _own_mistakes(key: Key) -> Iterator[Mistake]:
    used = ancestors([key.answer]) if key.own_slips else {}
    for own in key.own_slips:
        if replaced := [node for node in own.replacements if node in used]:
            try:
                result = rebuild([key.answer], own.replacements)[key.answer]
            except InputError:
                continue
            yield Mistake(own.slip, replaced[0], own.replacements[replaced[0]], result)


def _made(steps: Sites, only: Collection[str] | None = None) -> dict[str, list[_Made]]:
    """For each slip, the steps where it can be made and the wrong results that it gives there."""
    by_slip = defaultdict(list)
    for step in steps:
        for slip in slips_of(step):
            ids = {slip.id} if only is None else {slip.id, slip.parent_id}.intersection(only)
            if ids and (wrong := _rewritten(slip, step)):
                for slip_id in ids:
                    by_slip[slip_id].append((step, slip, wrong))
    return by_slip


def _rewritten(slip: Slip, step: Node) -> list[Node]:
    try:
        return slip.rewrite(step)
    except InputError:  # The wrong way does not even fit these shapes.
        return []


def _carried_through(answer: Node, group: list[_Made], steps: Sites) -> Iterator[Mistake]:
    """Makes one slip at all these steps, in each of its forms, and works on to the answer."""
    last, slip, forms = group[-1]
    opened = {owner for step, _, _ in group for owner in steps[step]}
    for form, wrong in enumerate(forms):
        if len(group) == 1 and slip.general and np.array_equal(wrong.value, last.value):
            continue
        edits = {step: partial(_slipped, how, form) for step, how, _ in group}
        try:
            new = rebuild([answer], edits if len(group) > 1 else {last: wrong}, opened)
        except InputError:
            continue
        yield Mistake(slip, last, new[last], new[answer], steps[last], len(group) > 1)


def _slipped(slip: Slip, form: int, step: Node) -> Node:
    forms = _rewritten(slip, step) if slip in slips_of(step) else []
    return forms[min(form, len(forms) - 1)] if forms else step


def _unlikely_precision(key: Key) -> Precision:
    """A count is not rounded. If every slip's fraction were, any small number would fit one."""
    return replace(key.precision, asked=key.precision.working) if key.is_count else key.precision


def _fit(
    key: Key, result: Node, typed: Array, shape: Index, right: Array, precision: Precision
) -> Array | None:
    """Which typed cells a result explains, if it explains all the wrong ones."""
    if result.shape != shape:
        return None
    cells = _cells(key, result)
    # Working out a tolerance is slow, so first see whether it comes anywhere near.
    if not (within(typed, cells, _widest(key, cells)) | right).all():
        return None
    explained = within(typed, cells, _allowed(key, result, precision))
    is_wrong = shape != key.answer.shape or not within(cells, key.truth, key.unit / 2)[~right].all()
    return explained if is_wrong and (explained | right).all() else None


def _cells(key: Key, result: Node) -> Array:
    return key.of(result.value) if result.shape == key.answer.shape else result.value.ravel()


def _widest(key: Key, cells: Array) -> Array:
    """A slip whose working is very sensitive to rounding must not explain every answer."""
    return np.asarray(np.maximum(10 * key.precision.unit(cells), 0.05 * np.abs(cells)))


def _allowed(key: Key, result: Node, precision: Precision) -> Array:
    cells = _cells(key, result)
    try:
        allowed = key.tolerance_of(result, precision)
    except InputError:
        allowed = precision.unit(cells)
    return np.where(np.isinf(cells), 0, np.minimum(allowed, _widest(key, cells)))
