"""The tower's voice as parts to wire. Each runs a stretch of the real transformer."""

import random
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from core.errors import InputError
from core.model import sampling
from core.model.language_model import LanguageModel
from core.model.transformer import Transformer
from core.model.voice import voice
from core.ops.block import layer_norm
from core.ops.moves import lookup, pick, transpose
from core.ops.node import Array, Node, leaf, shape_text
from core.play.circuit.tray import Functions

ROLLS = (0.62, 0.35, 0.05, 0.78, 0.87, 0.93, 0.97, 0.995)
MOST_SPOKEN = 60


@dataclass(frozen=True)
class Speech:
    """The text so far, and what the last turn added at its end."""

    ids: tuple[int, ...]
    text: str
    newest: str


def voice_inputs(ids: Sequence[int], roll: float) -> dict[str, Node]:
    return {"text": _tokens(ids).named("text"), "roll": leaf(roll, "roll")}


def prompt_ids(prompt: str) -> list[int]:
    return _speaker().encode(prompt)


def voice_parts() -> Functions:
    parts = (embed, position, stack, final_norm, unembed, model, last, draw, append)
    blocks = {f"block_{n + 1}": _one_block(n) for n in range(_speaker().config.blocks)}
    return {part.__name__: part for part in parts} | blocks


def embed(text: Node) -> Node:
    """Looks up each token's vector: (T,) → (T, width)."""
    vectors = lookup(_weight("token_table", by_token=True), _ids(text, 1))
    return vectors.named("", "activation")


def position(text: Node) -> Node:
    """Looks up a vector for each place in the text: (T,) → (T, width)."""
    return lookup(_weight("position_table"), np.arange(_ids(text, 1).size)).named("", "activation")


def stack(vectors: Node) -> Node:
    """All the voice's blocks, one after another: (T, width) → (T, width)."""
    return _through(_transformer(), vectors)


def final_norm(vectors: Node) -> Node:
    """The layer norm that comes after the last block: (..., width) → the same."""
    scale, offset = _weight("final_norm_scale"), _weight("final_norm_offset")
    return layer_norm(_wide(vectors), scale, offset)


def unembed(vectors: Node) -> Node:
    """Scores every token by a dot product with its vector: (..., width) → (..., vocabulary)."""
    table = "token_table" if _speaker().config.tied else "output_table"
    return _wide(vectors) @ transpose(_weight(table, by_token=True))


def model(text: Node) -> Node:
    """For each token of the text, a row of scores for what follows it: (T,) → (T, vocabulary)."""
    return _scores(tuple(_ids(text, 1).tolist()))


def last(rows: Node) -> Node:
    """Keeps only the last token's row: (T, n) → (n,)."""
    if rows.ndim != 2:
        raise InputError(f"This needs a table with a row for each token, not {_said(rows)}.")
    return pick(rows, key=(-1,))


def draw(chances: Node, roll: Node) -> Node:
    """Lays the chances end to end, and takes the token that the roll lands on."""
    if not are_chances(chances):
        raise InputError("This needs a chance for every token: none negative, and adding up to 1.")
    if roll.ndim or not 0 <= roll.value < 1:
        raise InputError("A roll is one number from 0 up to 1.")
    return leaf(np.asarray(sampling.draw(chances.value, float(roll.value)), np.intp))


def append(text: Node, token: Node) -> Node:
    """Puts the token on the end of the text."""
    return _tokens(np.append(_ids(text), _ids(token)).tolist())


def are_chances(node: Node) -> bool:
    is_a_list = node.shape == (_speaker().config.vocabulary,)
    return bool(is_a_list and node.value.min() >= 0 and abs(node.value.sum() - 1) < 1e-6)


def words_in(node: Node) -> list[str] | None:
    """The tokens' labels, if a node holds tokens and not just numbers."""
    if not _holds_ids(node):
        return None
    display, ids = _speaker().display, node.value.ravel().tolist()
    return list(display.format_labels(ids)) if node.ndim else [display.format_candidate(*ids)]


def speak(
    turn: Callable[[dict[str, Node]], Node | None], prompt: str, seed: int
) -> Generator[Speech]:
    """Run a wiring again and again. It may give the longer text itself, or chances to draw by."""
    ids, dice, tokenizer = prompt_ids(prompt), random.Random(seed), _speaker().tokenizer
    for _ in range(min(MOST_SPOKEN, _speaker().config.context - len(ids))):
        inputs = voice_inputs(ids, dice.random())
        result = turn(inputs)
        if result and are_chances(result):
            result = append(inputs["text"], draw(result, inputs["roll"]))
        if result is None or not _holds_ids(result):
            raise InputError("To speak, it needs one chance for each token, or the longer text.")
        ids = _ids(result).ravel().tolist()
        if ids[-1] == tokenizer.stop_id:
            return
        spoken = [id for id in ids if id != tokenizer.stop_id]
        text = _speaker().display.format_text(spoken)
        yield Speech(tuple(ids), text, _speaker().display.format_text(spoken[-1:], spoken[:-1]))


@cache
def _one_block(number: int) -> Callable[[Node], Node]:
    whole, prefix = _transformer(), f"blocks.{number}."
    own = {n.replace(prefix, "blocks.0."): w for n, w in whole.weights.items() if prefix in n}
    alone = Transformer(replace(whole.config, blocks=1), whole.weights | own)

    def block(vectors: Node) -> Node:
        """One block, with trained weights of its own: (T, width) → (T, width)."""
        return _through(alone, vectors)

    return block


def _through(blocks: Transformer, vectors: Node) -> Node:
    """Run the blocks on these vectors, in place of the ones that tokens would have given."""
    if _wide(vectors).ndim != 2:
        raise InputError(f"This needs a table with a row for each token, not {_said(vectors)}.")
    edits = {"blocks.0.resid_pre": lambda _: leaf(vectors.value.astype(float))}
    trace = blocks.run([0] * vectors.shape[0], logits="none", edits=edits)
    return leaf(trace["resid_final"].value, axes=vectors.axes)


@lru_cache(maxsize=16)
def _scores(ids: tuple[int, ...]) -> Node:
    logits = _transformer().run(ids)["logits"]
    return leaf(logits.value, axes=logits.axes)


def _tokens(ids: Sequence[int]) -> Node:
    return leaf(np.asarray(ids, np.intp))


def _holds_ids(node: Node) -> bool:
    values = node.value
    is_index_list = values.dtype.kind == "i" and node.ndim <= 1
    return is_index_list and bool(np.all((values >= 0) & (values < _speaker().config.vocabulary)))


def _ids(node: Node, ndim: int | None = None) -> Array:
    if not _holds_ids(node) or ndim not in (None, node.ndim):
        raise InputError(f"This needs {'a text' if ndim else 'tokens'}, not {_said(node)}.")
    if node.value.size > (context := _speaker().config.context):
        raise InputError(f"The voice can read only {context} tokens.")
    return node.value


def _wide(vectors: Node) -> Node:
    if vectors.shape[-1:] != (width := _speaker().config.width,):
        raise InputError(f"This needs vectors of {width} numbers, not {_said(vectors)}.")
    return vectors


def _said(node: Node) -> str:
    if not _holds_ids(node):
        return shape_text(node.shape)
    return "tokens" if node.ndim else "one token"


def _weight(name: str, by_token: bool = False) -> Node:
    array = _transformer().weights[name]
    return leaf(array, name, "weight", (_transformer().vocabulary, None) if by_token else None)


@cache
def _speaker() -> LanguageModel:
    return voice().model


@cache
def _transformer() -> Transformer:
    """In double precision, so that wirings which differ only in order agree closely."""
    single = _speaker().labelled
    return replace(single, weights={n: w.astype(float) for n, w in single.weights.items()})
