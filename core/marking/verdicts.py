"""Judges the numbers that a learner typed against a key."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal

import numpy as np

from core.marking.diagnosis import Mistake, diagnose, find_nearest_slips
from core.marking.key import MOST_UNITS_OF_TOLERANCE, Key, within
from core.marking.percentages import has_extra_percent_sign, lacks_percent_sign
from core.marking.precision import rounded
from core.marking.reading import Reading
from core.marking.routes import TypedAnswer
from core.marking.ties import resolve_ties
from core.ops.node import Array, Index, Node
from core.ops.trace import ancestors, rebuild

Verdict = Literal["right", "close", "unreadable", "wrong"]


class Reason(Enum):
    """Why an answer is not right."""

    TRUNCATED = auto()
    TOO_FEW_PLACES = auto()
    ROUNDING_LOSS = auto()
    EXTRA_PERCENT_SIGN = auto()
    MISSING_PERCENT_SIGN = auto()
    OUT_OF_RANGE = auto()


_FREE_REASONS = {Reason.ROUNDING_LOSS, Reason.EXTRA_PERCENT_SIGN, Reason.MISSING_PERCENT_SIGN}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    off: tuple[int, ...] = ()
    """Which of the typed cells are not right."""
    mistakes: Sequence[Mistake] = ()
    """For a close answer, the slips that explain it as well as rounding does."""
    reasons: tuple[Reason, ...] = ()

    @property
    def is_free(self) -> bool:
        """Whether the answer never costs a try."""
        return not _FREE_REASONS.isdisjoint(self.reasons)


@np.errstate(over="ignore")  # A typed number may be anywhere in the range of a float.
def judge(
    key: Key,
    readings: Sequence[Reading],
    shape: Index,
    carried: Mapping[Node, Node],
    likely: Collection[str] = (),
) -> Judgement:
    """`readings` are the asked cells, or every cell if `shape` is not the answer's.

    `carried` maps earlier results to the learner's own right, but rounded, answers.
    """
    values = np.array([reading.value for reading in readings])
    if shape != key.answer.shape:
        found = diagnose(key, values, shape, np.zeros(len(values), bool), likely)
        return Judgement("wrong" if found else "unreadable", mistakes=found)
    key = resolve_ties(key, values)
    typed = TypedAnswer(key, values)
    tolerated = within(values, key.truth, key.marking_tolerance)
    if tolerated.all() and typed.match_cells(key.truth).all():
        return Judgement("right")
    own_keys = list(_from_own_answers(key, carried))
    tolerated |= _find_tolerated_cells(key, own_keys, values)
    low, high = key.bounds
    in_range = ((low <= values) & (values <= high)) | typed.match_cells(key.truth)
    accepted = tolerated & in_range
    schoolbook = (other.of(other.route_results) for other in (key, *own_keys))
    if accepted.all() and any(map(typed.is_rounding_of, schoolbook)):
        return Judgement("right")

    # A fraction shows that nothing was rounded, so no lossy method explains it.
    is_fraction = all(reading.places is None for reading in readings)
    results = key.truth[None] if is_fraction else key.get_method_results(carried)
    distance = typed.measure_distance(results)
    reasons = _find_format_errors(key, values, readings, accepted)
    if distance == 0 or (accepted | (typed.find_reachable_cells(results) & in_range)).all():
        is_accurate = distance == 0 and bool(in_range.all()) and not reasons
        is_accurate &= bool(within(values, key.truth, key.method_loss_limit)[~accepted].all())
        return _compare_with_slips(typed, distance, accepted, is_accurate, reasons, likely)

    off = _get_off_cells(accepted)
    if has_extra_percent_sign(key, readings):
        return Judgement("close", off, reasons=(Reason.EXTRA_PERCENT_SIGN,))
    found = diagnose(key, values, shape, accepted, likely)
    if all(mistake.slip.general for mistake in found) and lacks_percent_sign(key, values):
        return Judgement("close", off, reasons=(Reason.MISSING_PERCENT_SIGN,))
    if reasons and not found:
        return Judgement("close", off, reasons=reasons)
    return Judgement("wrong", off, found, (Reason.OUT_OF_RANGE,) if tolerated.all() else ())


def is_too_far(key: Key, values: Array, carried: Mapping[Node, Node]) -> bool:
    """Whether `values`, (asked,), cannot be right. It needs no replay of methods or slips."""
    key = resolve_ties(key, values)
    is_near = within(values, key.truth, np.maximum(key.tolerance, key.method_loss_limit))
    own_keys = list(_from_own_answers(key, carried))
    return not (is_near | _find_tolerated_cells(key, own_keys, values)).all()


def _compare_with_slips(
    typed: TypedAnswer,
    distance: float,
    accepted: Array,
    is_accurate: bool,
    reasons: tuple[Reason, ...],
    likely: Collection[str],
) -> Judgement:
    """Judges an answer that valid working could give, `distance` from the nearest such route."""
    slip_distance, slips = find_nearest_slips(typed, likely)
    if slip_distance > distance and (accepted.all() or is_accurate):
        return Judgement("right")
    off = _get_off_cells(typed.match_cells(typed.key.truth) if accepted.all() else accepted)
    if slip_distance > 0:
        slips = []
    # Within the tolerance, a slip's rounded routes can match valid working by chance.
    is_certain = not accepted.all() or any(
        typed.match_cells(typed.key.of(mistake.result.value)).all() for mistake in slips
    )
    if slips and distance > 0 and is_certain:
        return Judgement("wrong", off, slips)
    return Judgement("close", off, slips, (*reasons, Reason.ROUNDING_LOSS))


def _get_off_cells(accepted: Array) -> tuple[int, ...]:
    return tuple(np.flatnonzero(~accepted).tolist())


def _find_tolerated_cells(key: Key, own_keys: Sequence[Key], values: Array) -> Array:
    """Which cells are within the tolerance of any of `own_keys`: (asked,) → (asked,)."""
    tolerated = np.zeros(len(values), bool)
    widest = MOST_UNITS_OF_TOLERANCE * key.unit
    for own in own_keys:
        tolerated |= within(values, own.truth, np.minimum(own.marking_tolerance, widest))
    return tolerated


def _from_own_answers(key: Key, carried: Mapping[Node, Node]) -> Iterator[Key]:
    """The key again, starting from all the learner's earlier answers, or from any one."""
    earlier = ancestors(key.answer.inputs)
    used = {node: own for node, own in carried.items() if node in earlier}
    if not used:
        return
    singly = [{node: own} for node, own in used.items()] if len(used) > 1 else []
    for replacements in [used, *singly]:
        yield replace(key, answer=rebuild([key.answer], replacements)[key.answer])


def _find_format_errors(
    key: Key, values: Array, readings: Sequence[Reading], accepted: Array
) -> tuple[Reason, ...]:
    """The reason, if truncation or a missing place explains every cell that is not accepted."""
    if key.is_count or accepted.all() or (key.is_exact_zero & ~accepted).any():
        return ()
    explained = accepted | _is_short(key, values, readings)
    if explained.all():
        return (Reason.TOO_FEW_PLACES,)
    return (Reason.TRUNCATED,) if (explained | _is_cut_off(key, values)).all() else ()


def _is_cut_off(key: Key, typed: Array) -> Array:
    units = np.copysign(np.floor(np.abs(key.truth) / key.unit + 1e-9), key.truth)
    return within(typed, units * key.unit, key.unit * 1e-6)


def _is_short(key: Key, typed: Array, readings: Sequence[Reading]) -> Array:
    if key.precision.asked < 2:
        return np.zeros(len(typed), bool)
    written = np.array(
        [np.inf if reading.places is None else reading.places for reading in readings]
    )
    places = key.precision.places(key.truth, key.precision.asked - 1)
    # Honest working may end anywhere within the tolerance, and be rounded from there.
    slack = np.maximum(key.tolerance - key.unit * 0.501, 0)
    ends = (rounded(key.truth + shift, 10.0**places) for shift in (-slack, slack))
    fits = np.any([within(typed, end, key.unit * 1e-6) for end in ends], axis=0)
    return np.asarray(fits & (written <= np.maximum(places, 0)))
