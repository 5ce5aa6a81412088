"""What the tutor says about a typed answer: feedback, hints and the worked solution."""

import math
from collections.abc import Collection, Sequence

from core.level.describe import describe
from core.marking.diagnosis import Mistake
from core.marking.key import Key
from core.marking.verdicts import Judgement, Reason
from core.marking.working import comparison, first_to_work_out, line, steps_to, unsolved
from core.ops.explain import origin
from core.ops.node import Cell, Index, Node, shape_text
from core.ops.trace import ancestors
from core.ops.wording import Writer
from core.play.rule import Note
from core.play.scene import Style
from core.play.veil import Veil

MOST_LINES = 48
MOST_LINES_IN_A_HINT = 6
MAX_NAMED_SITES = 3


def instruction(key: Key) -> str:
    """How exact the answer must be."""
    if key.is_count:
        return "Give the exact number."
    asked, working = key.precision.asked, key.precision.working
    wish = f"Give {_digits(key, asked)}." if asked else "Give the nearest whole number."
    kept = f"at least {working}" if asked else _digits(key, working)
    return f"{wish} In your working, keep {kept}." if key.drift.any() else wish


def feedback(
    key: Key, judgement: Judgement, shape: Index, style: Style, secret: Sequence[Cell]
) -> Note:
    if judgement.verdict == "right":
        return Note("Right.")
    if judgement.verdict == "unreadable":
        count = len(key.asked)
        wanted = key.answer.shape if count == key.answer.value.size else (count,) * (count > 1)
        return Note(f"That is {shape_text(shape)}, but the answer is {shape_text(wanted)}.")
    if judgement.verdict == "close":
        sentences = [_explain_reason(key, reason, style) for reason in judgement.reasons]
        if judgement.mistakes:
            advice = _join_advice(key, judgement.mistakes, style)
            sentences.append(f"A common slip leads to it too. {advice}")
        return Note(" ".join(sentences))
    where = _where(key, judgement.off)
    if not judgement.mistakes:
        reasons = (_explain_reason(key, reason, style) for reason in judgement.reasons)
        sentences = ["Not yet.", *reasons, where, "Check each step, or take a hint."]
        return Note(" ".join(filter(None, sentences)))
    off = key.cells[judgement.off[0] if judgement.off else 0]
    likeliest = judgement.mistakes[0]
    # A slip may pass through the right answer, as a cosine does through the dot product.
    hidden = _with_origins([*secret, *Veil([likeliest.wrong_step], secret).places])
    lines = [] if likeliest.candidate_sites else comparison(likeliest, _writer(style), hidden, off)
    advice = _join_advice(key, judgement.mistakes, style)
    return Note(f"This looks like a common slip. {advice} {where}".strip(), lines)


def hints(key: Key, style: Style, later: Sequence[Cell], known: Collection[Node]) -> list[Note]:
    """The method; then the first step; then the first cell up to its last step."""
    secret, writer = _with_origins([*later, *key.cells]), _writer(style)
    steps = steps_to(key.cells[:1], known)
    notes = [Note(_method(key, style))]
    if key.answer.op is None or origin(key.cells[0]).node.op is None:
        return notes
    first = first_to_work_out(steps)
    notes.append(Note("Start here.", [line(first, writer, {*secret, *unsolved(first)})]))
    if len(steps) > 1:
        lines = [line(step, writer, secret) for step in steps[-MOST_LINES_IN_A_HINT:]]
        notes.append(Note("Now finish it.", lines))
    return notes


def worked_solution(key: Key, style: Style, answer: Sequence[str], known: Collection[Node]) -> Note:
    steps = steps_to(key.cells, known)
    text = f"{_method(key, style)} The answer is {style.notation.separator.join(answer)}."
    if len(steps) > MOST_LINES:
        text += f" Here are the last {MOST_LINES} of its {len(steps)} steps."
    return Note(text, [line(step, _writer(style)) for step in steps[-MOST_LINES:]])


def _method(key: Key, style: Style) -> str:
    answer = key.answer
    if answer.op is None or origin(key.cells[0]).node.op is None:
        return f"Nothing needs working out. Look for “{describe(answer, style.notation, True)}”."
    written = ancestors([answer], lambda node: node.inputs if _is_in(node, answer) else ())
    recipes = dict.fromkeys(node.op.recipe for node in written if node.op and _is_in(node, answer))
    formula = f"Work out {describe(answer, style.notation, opened=True)}."
    return " ".join([formula, *filter(None, recipes)])


def _is_in(node: Node, answer: Node) -> bool:
    """Whether a step is spelt out in the answer's formula, and not just named there."""
    return node is answer or not node.name


def _explain_reason(key: Key, reason: Reason, style: Style) -> str:
    digits = _digits(key, key.precision.asked)
    match reason:
        case Reason.TRUNCATED:
            return f"Very close. Round to {digits}; do not cut it off."
        case Reason.TOO_FEW_PLACES:
            return f"Very close. Give {digits}."
        case Reason.ROUNDING_LOSS:
            unit = "figures" if key.precision.significant else "places"
            advice = f"Keep more {unit} in your working, and check each step."
            return f"Rounding along the way can lead to this. {advice}"
        case Reason.EXTRA_PERCENT_SIGN:
            return "A % sign divides by 100. Type the number without it."
        case Reason.MISSING_PERCENT_SIGN:
            return "That looks like a percentage. Add the % sign, or divide by 100."
        case Reason.OUT_OF_RANGE:
            low, high = (style.notation.show(end, 0) for end in key.bounds)
            if key.bounds[1] == math.inf:
                return f"This result is never below {low}."
            if key.bounds[0] == -math.inf:
                return f"This result is never above {high}."
            return f"This result is always between {low} and {high}."


def _join_advice(key: Key, mistakes: Sequence[Mistake], style: Style) -> str:
    return " Or else: ".join(_advice(key, mistake, style) for mistake in mistakes)


def _advice(key: Key, mistake: Mistake, style: Style) -> str:
    if mistake.candidate_sites:
        if not 1 < len(mistake.candidate_sites) <= MAX_NAMED_SITES:
            return mistake.slip.help
        names = (describe(site, style.notation) for site in mistake.candidate_sites)
        return f"In {' or in '.join(f'**{name}**' for name in names)}: {mistake.slip.help}"
    step = mistake.step
    is_earlier = step.name and step is not key.answer
    return f"In **{step.name}**: {mistake.slip.help}" if is_earlier else mistake.slip.help


def _where(key: Key, off: Sequence[int]) -> str:
    if len(key.asked) == 1 or len(off) in (0, len(key.asked)):
        return ""
    if len(off) > 3:
        return f"{len(off)} cells are off; the rest are right."
    cells = key.cells
    names = " and ".join(f"[{', '.join(cells[position].labels)}]" for position in off)
    return f"Look again at {names}. The rest is right."


def _digits(key: Key, count: int) -> str:
    unit = "significant figure" if key.precision.significant else "decimal place"
    return f"{count} {unit}{'s' * (count != 1)}"


def _writer(style: Style) -> Writer:
    return Writer(style.notation, style.decimals)


def _with_origins(cells: Sequence[Cell]) -> set[Cell]:
    return {*cells, *(source for cell in cells if (source := origin(cell)).node.op)}
