"""How each token of a text was put together from bytes, one merge on each rung."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from core.masking.masks import BULLET
from core.model.language_model import LanguageModel


class Rung(NamedTuple):
    label: str
    start: int  # In bytes from the start of its token.
    size: int


def merge_ladders(
    model: LanguageModel, text: str, following_ids: Sequence[int] = ()
) -> list[list[tuple[Rung, ...]]]:
    """For each of the text's tokens: its bytes, its pieces after each merge, and last itself.

    `following_ids` come after the text, and may complete a word that is masked.
    """
    tokenizer = model.tokenizer
    steps = tokenizer.merge_steps(text)
    ids = {token for step in steps for token in step}
    sizes = {token: len(tokenizer.token_bytes(token)) for token in ids}
    labels = {token: model.display.format_label(token, is_masked=False) for token in ids}
    starts = [0, *accumulate(sizes[token] for token in steps[-1])]
    owners = [n for n, token in enumerate(steps[-1]) for _ in range(sizes[token])]
    ladders: list[list[tuple[Rung, ...]]] = [[] for _ in steps[-1]]
    for step in steps:
        placed = zip(step, accumulate((sizes[token] for token in step), initial=0), strict=False)
        for owner, group in groupby(placed, lambda piece: owners[piece[1]]):
            pieces, ladder = list(group), ladders[owner]
            if not ladder or len(pieces) < len(ladder[-1]):
                ladder.append(
                    tuple(Rung(labels[i], at - starts[owner], sizes[i]) for i, at in pieces)
                )
    flags = model.display.flag_masked([*steps[-1], *following_ids])[: len(ladders)]
    return [_mask_ladder(each) if flag else each for each, flag in zip(ladders, flags, strict=True)]


def _mask_ladder(ladder: list[tuple[Rung, ...]]) -> list[tuple[Rung, ...]]:
    """Every rung spells the token, so each piece becomes a bullet for each of its bytes."""
    return [tuple(piece._replace(label=BULLET * piece.size) for piece in rung) for rung in ladder]
