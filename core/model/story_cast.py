"""Who and what can appear in a story, and the facts of the stories' small world.

Whatever can follow "a" starts with a consonant, so the article is always right.
"""

import random
from collections.abc import Sequence

GIRLS = ["Mia", "Zoe", "Ada", "Ivy", "Lin", "Bea", "Noor", "Uma", "Eva", "Kit"]
BOYS = ["Tom", "Ben", "Leo", "Sam", "Max", "Raj", "Ali", "Gus", "Jin", "Ned"]
SOUNDS = {
    "cat": "Meow",
    "dog": "Woof",
    "duck": "Quack",
    "pig": "Oink",
    "hen": "Cluck",
    "goat": "Maa",
    "bear": "Grr",
    "fox": "Yip",
}
TRAITS = ["little", "kind", "shy", "silly", "sleepy", "bold"]
COLOURS = ["red", "blue", "green", "pink", "yellow", "white"]

# Each thing has a word of its own. Things that always appeared alike would be given the same
# vector early in training, and a model cannot learn to recall what it cannot tell apart.
TOYS = {
    "ball": "bouncy",
    "kite": "paper",
    "drum": "loud",
    "book": "funny",
    "bell": "tiny",
    "boat": "toy",
    "hat": "tall",
    "sock": "soft",
    "cup": "tin",
    "key": "shiny",
}
FOODS = {"cake": "sweet", "pie": "hot", "bun": "sticky", "plum": "ripe", "pear": "juicy"}
HIDING_PLACES = {"box": "big", "bag": "deep", "bed": "warm", "basket": "round", "tent": "dark"}
PLACES = ["park", "pond", "farm", "river", "beach"]
NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight"]

# In the two tables below, neither word alone gives the answer. It takes both together.
MIXES = [
    ("red", "blue", "purple"),
    ("red", "yellow", "orange"),
    ("blue", "yellow", "green"),
    ("red", "white", "pink"),
]
GAMES = {
    "sunny": {"park": "race", "pond": "swim", "farm": "nap", "river": "sail", "beach": "dig"},
    "rainy": {"park": "sing", "pond": "sail", "farm": "dig", "river": "sing", "beach": "swim"},
    "windy": {"park": "dance", "pond": "sing", "farm": "race", "river": "dance", "beach": "sail"},
}


class Dice:
    """Seeded choices. Of Python's methods only `random()` is promised never to change."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def pick[Item](self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def deal[Item](self, items: Sequence[Item], count: int) -> list[Item]:
        """Some of the items, all different."""
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(count)]


def draw_cast(dice: Dice) -> dict[str, str]:
    """A word for every role that a plot may use."""
    cast: dict[str, str] = {}
    for roles, words in [
        (["hero", "friend", "guest"], GIRLS + BOYS),
        (["animal", "animal2"], list(SOUNDS)),
        (["trait"], TRAITS),
        (["toy", "toy2"], list(TOYS)),
        (["colour", "colour2"], COLOURS),
        (["food", "food2"], list(FOODS)),
        (["spot", "spot2"], list(HIDING_PLACES)),
        (["place", "place2"], PLACES),
        (["weather"], list(GAMES)),
    ]:
        cast.update(zip(roles, dice.deal(words, len(roles)), strict=True))
    return cast | _what_follows(cast) | _described(cast) | _paints(dice) | _numbers(dice)


def _what_follows(cast: dict[str, str]) -> dict[str, str]:
    he, him, his = ("she", "her", "her") if cast["hero"] in GIRLS else ("he", "him", "his")
    return {
        "he": he,
        "He": he.capitalize(),
        "him": him,
        "his": his,
        "His": his.capitalize(),
        "friend_he": "she" if cast["friend"] in GIRLS else "he",
        "sound": SOUNDS[cast["animal"]],
        "sound2": SOUNDS[cast["animal2"]],
        "game": GAMES[cast["weather"]][cast["place"]],
    }


def _described(cast: dict[str, str]) -> dict[str, str]:
    """Each thing with its own word before it: if `toy` is "ball", `fine_toy` is "bouncy ball"."""
    own_words = TOYS | FOODS | HIDING_PLACES
    return {
        f"fine_{role}": f"{own_words[word]} {word}"
        for role, word in cast.items()
        if word in own_words
    }


def _paints(dice: Dice) -> dict[str, str]:
    *paints, mix = dice.pick(MIXES)
    paint, paint2 = dice.deal(paints, 2)
    return {"paint": paint, "paint2": paint2, "mix": mix}


def _numbers(dice: Dice) -> dict[str, str]:
    first, second = dice.pick([2, 3, 4]), dice.pick([2, 3, 4])
    numbers = {"number": first, "number2": second, "total": first + second}
    return {role: NUMBERS[value - 2] for role, value in numbers.items()}
