"""What each page of the lab shows. All of this runs in the background."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.level.picture import Picture, Shown
from core.masking.masks import mask_text
from core.model.insight import word_id
from core.model.language_model import Head
from core.model.merge_ladder import merge_ladders
from core.model.sampling import Sampling
from core.model.stream import rows_across, stream_stops
from core.model.study import Bench
from core.model.weight_studies import counts_by_part, nearest, token_map
from core.ops.moves import pick
from core.ops.node import Array, Node, leaf
from core.ops.prediction import largest_first
from core.ops.rows import total
from desktop_app.notation import notation
from desktop_app.translation import Translated

_LISTED, _MAPPED = 10, 20


@dataclass(frozen=True)
class Question:
    """Everything that the player has set."""

    prompt: str = ""
    has_start_token: bool = False
    written: tuple[int, ...] = ()  # The tokens that the model has added.
    position: int = -1
    page: str = "attention"
    part: str = "arcs"  # Which of the page's pictures.
    head: Head = (0, 0)
    heads_off: frozenset[Head] = frozenset()
    sampling: Sampling = field(default_factory=Sampling)
    words: tuple[str, ...] = ("", "", "")  # A word, one to take away, and one to add.


@dataclass(frozen=True)
class Answer:
    tokens: list[str]
    position: int
    sentence: str
    pictures: list[Picture]
    thumbnails: Array | None = None
    is_fault: bool = False


class Pages(Translated):
    def __init__(self, bench: Bench, question: Question) -> None:
        self._bench, self._asked, self._model = bench, question, bench.model
        self._ids = bench.encode(question.prompt, question.has_start_token) + question.written
        self._study = bench.study(self._ids, question.heads_off)
        self._labels = list(self._model.display.format_labels(self._ids))
        self._at = min(question.position, len(self._ids) - 1) % len(self._ids)
        self._block, self._head = question.head

    def answer(self) -> Answer:
        try:
            sentence, pictures = getattr(self, f"_{self._asked.page}")()
        except InputError as error:
            return Answer(self._labels, self._at, str(error), [], is_fault=True)
        thumbnails = self._study.thumbnails if self._asked.page == "attention" else None
        return Answer(self._labels, self._at, sentence, pictures, thumbnails)

    def _tokens(self) -> tuple[str, list[Picture]]:
        ladders = merge_ladders(self._model, self._asked.prompt, self._asked.written)
        count, end = len(ladders), len(self._ids) - len(self._asked.written)
        typed = slice(end - count, end)  # A start token has no bytes in the prompt.
        ids = Shown("id", leaf(self._ids[typed], "token id", axes=(self._labels[typed],)))
        title = self.tr("From bytes, merge by merge, to tokens and their ids")
        sentence = self.tr(
            "Your {0} bytes become {1} tokens. Neighbours that were often seen together are "
            "merged, so a rare word stays in pieces."
        ).format(sum(ladder[-1][0].size for ladder in ladders), count)
        options = {"ladders": ladders, "row": max(self._at - typed.start, 0)}
        return sentence, [Picture("merges", (ids,), title, options=options), self._next_beside()]

    def _embeddings(self) -> tuple[str, list[Picture]]:
        searches = self._searches()
        found = [nearest(self._model, ids, _MAPPED) for ids in searches]
        asked = list(dict.fromkeys(token for ids in searches for token in ids))
        near = (token for ids, _ in found for token in ids[: _MAPPED // len(found) - 1])
        points = token_map(self._model, list(dict.fromkeys([*asked, *near])))
        dots = [Shown(self.tr("yours"), pick(points, key=(slice(len(asked)),)), "query")]
        if points.shape[0] > len(asked):
            dots.append(Shown(self.tr("nearest"), pick(points, key=(slice(len(asked), None),))))
        labels = list(map(self._model.display.format_candidate, searches[0]))
        name = "{} − {} + {}".format(*labels) if len(labels) > 1 else labels[0]
        best = Shown(name, pick(found[0][1], key=(slice(_LISTED),)))
        sentence = self.tr("The nearest to {0}. List words to map them, or fill in an analogy.")
        title = self.tr("{0} features, flattened to 2").format(self._model.config.width)
        return sentence.format(name), [
            Picture("vectors", tuple(dots), title, options={"points": True}),
            Picture("bars", (best,), self.tr("Nearest, by cosine")),
        ]

    def _searches(self) -> list[list[int]]:
        """The three tokens of an analogy, or else each listed word, or else the chosen token."""
        listed, minus, plus = (text.strip() for text in self._asked.words)
        words = listed.replace(",", " ").split() or listed.split()
        if len(words) > _MAPPED:
            raise InputError(self.tr("The map has room for {0} words.").format(_MAPPED))
        ids = [self._id_of(word) for word in words] or [self._ids[self._at]]
        if minus and plus:
            return [[ids[0], self._id_of(minus), self._id_of(plus)]]
        return [[token] for token in ids]

    def _id_of(self, word: str) -> int:
        try:
            return word_id(self._model, word)
        except InputError as error:
            raise InputError(f"“{mask_text(word)}”: {error}") from error

    def _attention(self) -> tuple[str, list[Picture]]:
        if not (self._model.config.attention and self._model.config.blocks):
            raise InputError(self.tr("This model has no attention."))
        part = self._asked.part
        whole = self._in_block("pattern" if part == "arcs" else part)
        title = self.tr("Block {0}, head {1}").format(self._block + 1, self._head + 1)
        shown = Shown(title, pick(whole, key=(self._head,)), whole.role, percent=part == "arcs")
        view = "arcs" if part == "arcs" else "heatmap"
        picture = Picture(view, (shown,), title, options={"row": self._at})
        sentence = self.tr("Each small square is one head: who looks at whom. Pick one.")
        return self._what_changed() or sentence, [picture, self._next_beside()]

    def _neurons(self) -> tuple[str, list[Picture]]:
        if not (self._model.config.feed_forward and self._model.config.blocks):
            raise InputError(self.tr("This model has no feed-forward part."))
        count = notation().show(self._model.config.hidden, 0)
        if self._asked.part == "strongest":
            node = self._study.strongest_neurons(self._block, self._at, 12)
            sentence = self.tr(
                "Of {0} neurons, these fire most for “{1}”. What else sets them off?"
            )
        else:
            node = self._in_block(self._asked.part)
            sentence = self.tr("Each token, on its own, is matched against {0} patterns.")
        title = self.tr("Block {0}: a column for each neuron").format(self._block + 1)
        pictures = [self._table(node, title, self._at), self._next_beside()]
        return sentence.format(count, self._labels[self._at]), pictures

    def _stream(self) -> tuple[str, list[Picture]]:
        trace, config, part = self._study.trace, self._model.config, self._asked.part
        if part == "journey":
            stops = stream_stops(trace, config.blocks, halfway=config.blocks <= 6)
            title = self.tr("The chosen token's row, after each addition")
            picture = self._table(rows_across(stops, self._at), title, None)
        else:
            node = trace.get(part) or self._in_block(part)
            picture = self._table(node, node.name, self._at)
        sentence = self.tr(
            "A token is a row of {0} features, and every part adds its change to it."
        )
        return sentence.format(config.width), [picture, self._next_beside()]

    def _guesses(self) -> tuple[str, list[Picture]]:
        table, words = self._study.guesses(self._at, 5)
        title = self.tr("Its five best guesses, had it stopped early")
        sentence = self.tr(
            "The stream can be read out after any block. Look for where the final guess, "
            "“{0}”, first turns up: it is outlined."
        ).format(words[-1][0])
        picture = Picture("guesses", (_percentages(title, table),), title, options={"words": words})
        return sentence, [picture, self._next_beside()]

    def _next(self) -> tuple[str, list[Picture]]:
        logits = self._study.logits(self._at)
        best = (largest_first(logits.value, _LISTED),)
        chances, plain = self._asked.sampling.chances(logits), Sampling().chances(logits)
        title = self.tr("Chances of coming next. Ticks: before the dials")
        ticks = {"target": _percentages(title, pick(plain, key=best))}
        counts = int(np.count_nonzero(chances.value)), len(chances.value)
        sentence = self.tr("{0} of {1} tokens can be drawn.")
        return sentence.format(*(notation().show(count, 0) for count in counts)), [
            Picture("bars", (_percentages(title, pick(chances, key=best)),), title, ticks),
            Picture("bars", (Shown("logits", pick(logits, key=best)),), self.tr("Logits")),
        ]

    def _parameters(self) -> tuple[str, list[Picture]]:
        config, counts = self._model.config, counts_by_part(self._model.config)
        in_all = Shown(self.tr("parameters"), total(counts).named("parameters"), "weight", 0)
        sentence = self.tr(
            "Blocks: {0.blocks}. Heads in each: {0.heads}. Features: {0.width}. Tokens known: "
            "{0.vocabulary}. Context: {0.context}. No parameter depends on your text."
        )
        title = self.tr("Parameters, by part")
        return sentence.format(config), [
            Picture("bars", (Shown(title, counts, "weight", 0),), title),
            Picture("numbers", (in_all,), self.tr("In all")),
        ]

    def _in_block(self, part: str) -> Node:
        if node := self._study.trace.get(f"blocks.{self._block}.{part}"):
            return node
        raise InputError(self.tr("This model has no such part."))

    def _table(self, node: Node, title: str, row: int | None) -> Picture:
        return Picture("activations", (Shown(title, node),), title, options={"row": row})

    @cached_property
    def _chances(self) -> tuple[Node, Node]:
        """As the model is now, and with every head on."""
        now, before = self._study.logits(self._at), self._bench.usual_logits(self._at)
        return Sampling().chances(now), Sampling().chances(before)

    def _next_beside(self) -> Picture:
        now, before = self._chances
        likely = largest_first(np.maximum(now.value, before.value), _LISTED)
        best = (sorted(likely, key=lambda token: -now.value[token]),)
        title, ticks = self.tr("After the chosen token comes"), {}
        if self._asked.heads_off:
            title = self.tr("Next token. Ticks: all heads on")
            ticks = {"target": _percentages(title, pick(before, key=best))}
        return Picture("bars", (_percentages(title, pick(now, key=best)),), title, ticks)

    def _what_changed(self) -> str:
        if not self._asked.heads_off:
            return ""
        now, before = (chances.value for chances in self._chances)
        token = int(np.abs(now - before).argmax())
        shares = (notation().percent(float(chances[token]), 1) for chances in (before, now))
        sentence = self.tr("The largest change: “{0}” goes from {1} to {2}.")
        label = self._model.display.format_candidate(token, self._study.get_context(self._at))
        return sentence.format(label, *shares)


def _percentages(label: str, chances: Node) -> Shown:
    return Shown(label, chances, "share", 3, percent=True)
