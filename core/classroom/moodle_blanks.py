"""Writes the blanks of Moodle's cloze syntax, such as {1:NUMERICAL:=0.5:0.005}."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from html import escape

import numpy as np

from core.classroom.sheet_html import Markdown
from core.marking.key import MOST_UNITS_OF_TOLERANCE, Key, within
from core.marking.precision import rounded
from core.notation import round_half_away
from core.ops.node import Array
from core.play.enter import EnterRule
from core.play.slip_answers import SlipAnswer, get_accepted_interval, slip_answers

MIN_BOX_WIDTH = 12
_MAX_BOX_WIDTH = 18  # PHP keeps an integer of this many digits as it is.
_EXTRA_PLACES = 2
"""A blank's interval equals the game's tolerance for answers with up to this many more places."""
_INFINITIES = {
    math.inf: ["inf", "∞", "infinity"],
    -math.inf: [
        f"{minus}{word}" for minus in ("-", "&minus;") for word in ("inf", "∞", "infinity")
    ],
}


def format_blank(kind: str, alternatives: Sequence[str]) -> str:
    return f"{{1:{kind}:{'~'.join(alternatives)}}}"


def format_credit(is_right: bool) -> str:
    """Even none is written, lest a text that starts with = be taken for the right one."""
    return "=" if is_right else "%0%"


def escape_for_blank(html: str) -> str:
    """Moodle splits a blank at # and then decodes one layer of entities, and \\# to #.

    The other delimiters, ~ and }, are entities already in text that `plain` wrote.
    """
    html = re.sub(r"^<p>((?:(?!<p>).)*)</p>$", r"\1", html, flags=re.DOTALL).strip() or "&nbsp;"
    return escape(html, quote=False).replace("#", r"\#")


def create_number_blanks(rule: EnterRule, markdown: Markdown) -> list[str]:
    """A blank for each asked cell. Moodle takes the first alternative that matches.

    It sizes a box to its longest alternative, so each blank ends with the same long wrong one.
    """
    key, slips = rule.key, slip_answers(rule)
    low, high = get_accepted_interval(key, slips)
    exceptions = list(_find_exceptions(rule, low, high))
    low = np.maximum(key.truth - key.tolerance, low)
    high = np.minimum(key.truth + key.tolerance, high)
    blanks: list[tuple[str, list[str]]] = []
    for index, truth in enumerate(key.truth.tolist()):
        if math.isinf(truth):
            blanks.append(("SHORTANSWER", [f"={word}" for word in _INFINITIES[truth]]))
        else:
            values = {answer[index]: is_right for answer, is_right in exceptions}
            verdicts = _list_verdicts(key, truth, low[index], high[index], values)
            blanks.append(("NUMERICAL", [*verdicts, *_list_slips(key, index, slips, markdown)]))
    padding = f"%0%{'9' * _get_box_width(blanks)}"
    return [
        format_blank(kind, [*alternatives, padding + ":0" * (kind == "NUMERICAL")])
        for kind, alternatives in blanks
    ]


def _get_box_width(blanks: Sequence[tuple[str, Sequence[str]]]) -> int:
    numbers = (
        alternative.removeprefix("=").removeprefix("%0%").partition(":")[0]
        for kind, alternatives in blanks
        if kind == "NUMERICAL"
        for alternative in alternatives
    )
    return min(max([MIN_BOX_WIDTH, *map(len, numbers)]), _MAX_BOX_WIDTH)


def _list_verdicts(
    key: Key, truth: float, low: float, high: float, exceptions: Mapping[float, bool]
) -> Iterator[str]:
    """The key at the asked places, which Moodle shows; the `exceptions`; then `low` to `high`."""
    shown, unit = _round_as_asked(key, truth)
    step = unit.scaleb(-_EXTRA_PLACES)
    first, last = math.ceil(Decimal(str(low)) / step), math.floor(Decimal(str(high)) / step)
    centre, radius = (first + last) * step / 2, (last - first) * step / 2
    # A tenth of a step keeps an answer at either end inside, despite float error.
    radius += step / 10 if radius else 0
    has_hole = not all(exceptions.values())
    inner_radius = Decimal(0) if has_hole else max(radius - abs(centre - shown), Decimal(0))
    yield "=" + _format_interval(shown, inner_radius)
    for value, is_right in sorted(exceptions.items()):
        if is_right != (low <= value <= high):
            exact, _ = _round_as_asked(key, value)
            yield format_credit(is_right) + _format_interval(exact, Decimal(0))
    if (shown, inner_radius) != (centre, radius):
        yield "=" + _format_interval(centre, radius)


def _find_exceptions(
    rule: EnterRule, low: Array, high: Array
) -> Iterator[tuple[list[float], bool]]:
    """Each answer whose verdict in the game differs from the tolerance's, and whether it is right.

    Another valid method can end outside the tolerance, and a slip inside it. For one cell, every
    nearby value is tried; for more, the methods' results within `low` and `high`, (asked,).
    """
    key, precision = rule.key, rule.precision
    if len(key.asked) == 1:
        offsets = np.arange(-MOST_UNITS_OF_TOLERANCE, MOST_UNITS_OF_TOLERANCE + 1)
        results = key.truth + offsets[:, None] * key.unit
    else:
        results = key.get_method_results({})
        is_inside = ((low <= results) & (results <= high)).all(axis=1)
        results = results[is_inside & ~within(results, key.truth, key.tolerance).all(axis=1)]
    format_spec = f".{precision.asked - 1}e" if precision.significant else f".{precision.asked}f"
    for answer in np.unique(rounded(results, 1 / precision.unit(results)), axis=0):
        typed = [format(value, format_spec).replace(".", rule.notation.decimal) for value in answer]
        is_right = rule.is_right(typed)
        is_tolerated = within(answer, key.truth, key.tolerance).all()
        if is_right != is_tolerated and (is_right or len(answer) == 1):
            yield answer.tolist(), is_right


def _list_slips(
    key: Key, index: int, slips: Sequence[SlipAnswer], markdown: Markdown
) -> Iterator[str]:
    """An alternative for each wrong value. Where two are close, the nearer one gives the advice."""
    truth, tolerance = float(key.truth[index]), float(key.tolerance[index])
    advice: dict[tuple[Decimal, Decimal], dict[str, None]] = {}
    for answer in slips:
        if tolerance < abs((value := float(answer.values[index])) - truth) < math.inf:
            advice.setdefault(_round_as_asked(key, value), {})[answer.slip.help] = None
    for (centre, unit), helps in advice.items():
        half_gaps = (abs(centre - other) / 2 for other, _ in advice if other != centre)
        radius = min([max(Decimal(f"{tolerance:.3g}"), unit / 2), *half_gaps])
        feedback = escape_for_blank(markdown(" Or else: ".join(helps)))
        yield f"%0%{_format_interval(centre, radius)}#{feedback}"


def _round_as_asked(key: Key, value: float) -> tuple[Decimal, Decimal]:
    """`value` at the precision that the task asks for, and the worth of 1 in its last place."""
    places = int(key.precision.places(np.asarray(value), key.precision.asked))
    return Decimal(repr(round_half_away(value, places))), Decimal(1).scaleb(-places)


def _format_interval(centre: Decimal, radius: Decimal) -> str:
    return f"{_format_number(centre)}:{_format_number(radius)}"


def _format_number(value: Decimal) -> str:
    """The shortest exact form, with an exponent only for a very large or very small value."""
    value = value.normalize()
    return format(value, "f" if -7 < value.adjusted() < _MAX_BOX_WIDTH else "e")
