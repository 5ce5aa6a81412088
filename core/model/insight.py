"""Questions to ask of a model: what it guesses on the way up, and what its embeddings mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.model.language_model import LanguageModel
from core.model.stream import rows_across, stream_stops
from core.ops.node import Array, Node, leaf
from core.ops.prediction import largest_first
from core.ops.softmax import softmax
from core.ops.trace import Trace
from core.ops.vectors import cosine


class Neighbour(NamedTuple):
    id: int
    token: str
    cosine: float


def chances_by_block(
    model: LanguageModel, trace: Trace, position: int = -1, context: Sequence[int] = ()
) -> Node:
    """What would follow one token, had the model stopped before block 1, after block 1, and so
    on: (1 + blocks, vocabulary). Pass a row of it to `model.best` for the guesses. `context` is
    the ids up to and including `position`, for masking."""
    streams = rows_across(stream_stops(trace, model.config.blocks), position)
    logits = model.label_transformer(context).read_out(streams)
    return softmax(logits).named("chances_by_block", "share")


def word_id(model: LanguageModel, word: str) -> int:
    """The one token for a word, in its mid-sentence form (with a space before it) if it has one."""
    if not word:
        raise InputError("Type a word.")
    word = word.replace("␣", " ")
    spellings = f" {word.strip()}" if word.strip() else word, word
    forms = list(map(model.tokenizer.encode, spellings))
    for ids in forms:
        if len(ids) == 1:
            return ids[0]
    pieces = " ".join(model.display.format_labels(forms[0])[:12])
    raise InputError(f"This model has no single token for that. It falls into pieces: {pieces}")


def neighbours(model: LanguageModel, token_id: int, count: int = 10) -> list[Neighbour]:
    """The other tokens whose embeddings point most nearly the same way."""
    return _nearest(model, _table(model)[token_id], [token_id], count)


def analogy(model: LanguageModel, a: int, b: int, c: int, count: int = 10) -> list[Neighbour]:
    """a is to b as c is to what? The tokens nearest to b − a + c, apart from those three."""
    table = _table(model)
    return _nearest(model, table[b] - table[a] + table[c], [a, b, c], count)


def embedding_map(model: LanguageModel, ids: Sequence[int]) -> Array:
    """Each token on the two directions along which these tokens differ most: (tokens, 2)."""
    points = np.zeros((len(ids), 2))
    if len(ids):
        vectors = _table(model)[list(ids)].astype(np.float64)
        vectors -= vectors.mean(axis=0)
        directions = np.linalg.svd(vectors, full_matrices=False).Vh[:2]
        for axis, direction in enumerate(directions):
            # Either end of a direction would do. Choosing one keeps the map from flipping.
            points[:, axis] = vectors @ direction * np.sign(direction[np.abs(direction).argmax()])
    return points


def part_of(weight: str) -> str:
    if "norm" in weight:
        return "norms"
    if weight.startswith("blocks."):
        return "feed-forward" if weight.endswith(("_in", "_out")) else "attention"
    return {"token_table": "tokens", "position_table": "positions"}.get(weight, "output")


def token_table(model: LanguageModel, name: str) -> Node:
    """Every token's embedding, in a row that is labelled with it: (vocabulary, width)."""
    return leaf(_table(model), name, "weight", (model.labelled.vocabulary, None))


def cosines_with(model: LanguageModel, vector: Array) -> Array:
    """How well each token's embedding agrees with a vector: (width,) → (vocabulary,)."""
    with np.errstate(all="ignore"):  # A vector of zeros points nowhere, so it is near nothing.
        return np.asarray(np.nan_to_num(cosine.forward(_table(model), vector)))


def _table(model: LanguageModel) -> Array:
    return model.transformer.weights["token_table"]


def _nearest(model: LanguageModel, vector: Array, but: list[int], count: int) -> list[Neighbour]:
    cosines = cosines_with(model, vector)
    order = [i for i in largest_first(cosines, count + len(but)) if i not in but]
    return [
        Neighbour(i, model.display.format_candidate(i), float(cosines[i])) for i in order[:count]
    ]
