"""What a level can ask of a model. Each number stays joined to the pass that made it."""

from collections.abc import Sequence

import numpy as np

from core.errors import InputError
from core.level.model_runs import MOST_TOKENS, Run, continued, model_named, run_of
from core.level.text import Text, as_text, whole
from core.masking.policy import is_masking_active
from core.model.config import Config
from core.model.insight import cosines_with, token_table, word_id
from core.model.language_model import Head, LanguageModel
from core.model.transformer import EMPTY_PROMPT
from core.ops.moves import pick, relabel, stack
from core.ops.node import Array, Node, leaf
from core.ops.rows import mean
from core.ops.vectors import cosine

MOST_LISTED = 20
MOST_WRITTEN = 80
START, STOP = "START", "STOP"


class Tokens(Text):
    """A text in a model's tokens. The value holds their ids."""

    def __init__(
        self, model: LanguageModel, ids: Sequence[int], context: Sequence[int] = ()
    ) -> None:
        """`context` is the ids before these, in which a word may start."""
        tokenizer, labels = model.tokenizer, model.display.format_labels(ids, context)
        pieces = ["" if i == tokenizer.stop_id else tokenizer.decode([i]) for i in ids]
        super().__init__(pieces, ids, "token id", _rename_stop_token(model, ids, labels))
        text_ids = [i for i in ids if i != tokenizer.stop_id]
        self._text = model.display.format_text(text_ids, context)
        self._unmasked_text = tokenizer.decode(text_ids)  # A character may span several tokens.

    @property
    def text(self) -> str:
        return self._text

    @property
    def unmasked_text(self) -> str:
        return self._unmasked_text


class Reading(Tokens):
    """The tokens of a prompt, together with the model's pass over them."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.source, run.prompt)
        self.run = run


def tokens(text: Node) -> Tokens:
    """A text cut up by the voice's tokenizer."""
    model = model_named("voice")
    return Tokens(model, model.tokenizer.encode(as_text(text).unmasked_text))


def spell(ids: Node) -> Tokens:
    """The voice's tokens that have these ids."""
    model = model_named("voice")
    if ids.ndim > 1 or ids.value.size > MOST_WRITTEN:
        raise InputError(f"spell needs one id, or a list of up to {MOST_WRITTEN}.")
    listed = [whole(leaf(i), 0, model.tokenizer.size - 1, "An id") for i in ids.value.ravel()]
    return Tokens(model, listed)


def read(model: Node, text: Node, heads: Node = 1) -> Reading:  # type: ignore[assignment]
    """A model reads a text. `heads` has a row for each block, with 0 for a head that is off."""
    name, prompt = as_text(model).unmasked_text, as_text(text).unmasked_text.strip()
    source = model_named(name)
    ids = source.tokenizer.encode(prompt)
    if not ids:
        raise InputError(EMPTY_PROMPT)
    if len(ids) > MOST_TOKENS[name]:
        raise InputError(f"That is {len(ids)} tokens. Shorten it to {MOST_TOKENS[name]} or fewer.")
    heads_off = _switched_off(heads.value, source.config)
    return Reading(run_of(source, tuple(ids), heads_off, is_masking_active()))


def chance(reading: Node, word: Node, *others: Node) -> Node:
    """The chance that a word comes next. For several words, a list of their chances."""
    run = _run(reading)
    ids = [_get_word_id(run.source, each) for each in (word, *others)]
    if others:
        # No context: the same words must have the same labels, so that readings can be compared.
        return _chances_of(run, ids, context=())
    return pick(run.chances, key=(ids[0],)).named(f"chance of “{as_text(word).text}”", "share")


def guesses(reading: Node, count: Node = 6) -> Node:  # type: ignore[assignment]
    """The chances of the likeliest next tokens, best first: (count,)."""
    run = _run(reading)
    return _chances_of(run, _best(run.chances.value, count), run.ids)


def write(
    reading: Node,
    most: Node = 30,  # type: ignore[assignment]
    temperature: Node = 0,  # type: ignore[assignment]
    seed: Node = 0,  # type: ignore[assignment]
) -> Tokens:
    """What the model goes on to write, until it stops or has written `most` tokens."""
    if temperature.ndim:
        raise InputError("The temperature must be one number.")
    run, length = _run(reading), whole(most, 1, MOST_WRITTEN, "The number of tokens")
    ids = continued(run, length, float(temperature.value), whole(seed, 0, 10**9, "The seed"))
    written = Tokens(run.source, ids, run.ids)
    written.is_cut_short = ids[-1] != run.source.tokenizer.stop_id
    return written


def pattern(reading: Node, block: Node, head: Node) -> Node:
    """Where each token looks in one head, counted from 1: (1 + tokens, 1 + tokens)."""
    run = _run(reading)
    patterns = _patterns(run)
    heads = patterns[whole(block, 1, len(patterns), "The block") - 1]
    shares = pick(heads, key=(whole(head, 1, heads.shape[0], "The head") - 1,))
    words = (START, *(reading.axes[0] or ()))
    return relabel(shares, axes=(words, words))


def looking_back(reading: Node, places: Node) -> Node:
    """Each head's average share for the token so many places back: (blocks, heads)."""
    run = _run(reading)
    back = whole(places, 0, len(run.prompt) - 1, "The number of places")
    lookers = list(range(back + 1, len(run.ids)))  # START is left out: idle heads rest on it.
    table = stack(*(mean(_cells(heads, lookers, back)) for heads in _patterns(run)))
    axes = _numbered("block", table.shape[0]), _numbered("head", table.shape[1])
    return relabel(table, axes=axes).named("", "share")


def chance_by_block(reading: Node, word: Node) -> Node:
    """A word's chance of coming next, had the model stopped after each block: (blocks,)."""
    run = _run(reading)
    column = pick(run.by_block, key=(slice(1, None), _get_word_id(run.source, word)))
    return relabel(column, axes=(_numbered("block", column.shape[0]),))


def guess_by_block(reading: Node) -> Node:
    """The chance of the best guess after each block, labelled with that guess: (blocks,)."""
    run = _run(reading)
    best = list(enumerate(run.by_block.value.argmax(-1).tolist()))[1:]
    words = _label_candidates(run.source, [i for _, i in best], run.ids)
    labels = tuple(f"{block}: {word}" for block, word in enumerate(words, 1))
    return relabel(stack(*(pick(run.by_block, key=place) for place in best)), axes=(labels,))


def embedding(model: Node, word: Node) -> Node:
    """The vector that a model has learned for a word: (width,)."""
    source = model_named(as_text(model).unmasked_text)
    return pick(token_table(source, "token_table"), key=(_get_word_id(source, word),))


def nearest(model: Node, vector: Node, count: Node, *but: Node) -> Node:
    """The cosines of the tokens most like a vector, apart from the words in `but`: (count,)."""
    source = model_named(as_text(model).unmasked_text)
    if vector.shape != (source.config.width,):
        raise InputError(f"This model's vectors are lists of {source.config.width}.")
    cosines = cosines_with(source, vector.value.astype(np.float32))
    cosines[[_get_word_id(source, word) for word in but]] = -np.inf
    table = token_table(source, "token_table")
    return cosine(pick(table, key=(_best(cosines, count),)), vector)


def _get_word_id(model: LanguageModel, word: Node) -> int:
    return word_id(model, as_text(word).unmasked_text)


def _run(reading: Node) -> Run:
    if not isinstance(found := as_text(reading), Reading):
        raise InputError("A model must read the text first, as in read('voice', 'Once there').")
    return found.run


def _switched_off(switches: Array, config: Config) -> frozenset[Head]:
    if switches.shape not in ((), (config.blocks, config.heads)):
        size = f"{config.blocks} × {config.heads}"
        raise InputError(f"This model's heads need a {size} table, with a row for each block.")
    off = np.argwhere(np.broadcast_to(switches, (config.blocks, config.heads)) == 0)
    return frozenset((block, head) for block, head in off.tolist())


def _patterns(run: Run) -> list[Node]:
    if not (found := [node for name, node in run.trace.items() if name.endswith(".pattern")]):
        raise InputError("This stage of the voice has no heads yet.")
    return found


def _cells(heads: Node, lookers: list[int], back: int) -> Node:
    """The share that each looker gives to the token `back` places before it: (heads, lookers)."""
    cells = pick(heads, key=(slice(None), lookers, [looker - back for looker in lookers]))
    return cells.labelled_like(leaf(cells.value))


def _best(values: Array, count: Node) -> list[int]:
    wanted = whole(count, 1, MOST_LISTED, "The number of tokens")
    top = np.argpartition(-values, wanted)[:wanted]
    return sorted(top.tolist(), key=lambda i: (-values[i], i))


def _chances_of(run: Run, ids: list[int], context: Sequence[int]) -> Node:
    labels = _label_candidates(run.source, ids, context)
    return relabel(pick(run.chances, key=(ids,)), axes=(labels,)).named("chances", "share")


def _label_candidates(
    model: LanguageModel, ids: Sequence[int], context: Sequence[int]
) -> tuple[str, ...]:
    return _rename_stop_token(model, ids, [model.display.format_candidate(i, context) for i in ids])


def _rename_stop_token(
    model: LanguageModel, ids: Sequence[int], labels: Sequence[str]
) -> tuple[str, ...]:
    pairs = zip(ids, labels, strict=True)
    return tuple(STOP if i == model.tokenizer.stop_id else label for i, label in pairs)


def _numbered(word: str, count: int) -> tuple[str, ...]:
    return tuple(f"{word} {number + 1}" for number in range(count))
