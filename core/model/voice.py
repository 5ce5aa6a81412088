"""The tower's voice: a language model made of only the parts that the player has won."""

import json
from collections.abc import Generator
from dataclasses import dataclass
from functools import cache

from core.model.language_model import LanguageModel, Written
from core.model.sampling import Sampling
from core.resources import ASSETS

VOICE_FOLDER = ASSETS / "voice"
SCORES_FILE = "scores.json"

_RAMBLING = Sampling(stop=False)
_POLISHED = Sampling(temperature=0.8, top_p=0.95)

# For each number of floors won: the set of weights, how tokens are drawn, and what is new.
_STAGES = (
    ("random", _RAMBLING, "It picks tokens at random."),
    ("frequency", _RAMBLING, "It picks common tokens more often."),
    ("pairs", Sampling(0, stop=False), "It takes the best match for the last token, so it loops."),
    ("pairs", _RAMBLING, "It turns scores into chances and rolls, so it wanders."),
    ("attention", _RAMBLING, "It knows where tokens are, and looks back at earlier ones."),
    ("feed-forward", _RAMBLING, "It thinks about what it has gathered."),
    ("blocks", _RAMBLING, "It stacks blocks, so it keeps track of who has what."),
    ("blocks", _POLISHED, "It drops unlikely tokens, and knows when to stop."),
    ("blocks", _POLISHED, "It can go on learning, from your own text."),
)
ALL_FLOORS = len(_STAGES) - 1


@dataclass(frozen=True)
class Voice:
    stage: str  # The name of its set of weights.
    sampling: Sampling
    gained: str

    @property
    def model(self) -> LanguageModel:
        return _load(self.stage)

    @property
    def unseen_loss(self) -> float:
        """Its average surprise per token, on stories that it was never trained on."""
        scores = json.loads((VOICE_FOLDER / SCORES_FILE).read_bytes())
        return float(scores["stages"][self.stage]["unseen_loss"])

    def speak(self, seed: int, prompt: str = "", most: int = 80) -> Generator[Written]:
        """Go on from a prompt. Without one it starts a story, as it would after a stop token."""
        ids = self.model.encode(prompt) if prompt else [self.model.tokenizer.stop_id]
        yield from self.model.generate(ids, self.sampling, seed, most)


def voice(floors_won: int = ALL_FLOORS) -> Voice:
    """The voice after this many floors. By default, the finished one."""
    return Voice(*_STAGES[max(0, min(floors_won, ALL_FLOORS))])


@cache
def _load(stage: str) -> LanguageModel:
    return LanguageModel.load(VOICE_FOLDER / stage)
