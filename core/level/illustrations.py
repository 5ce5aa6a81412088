"""The pictures in a level's text, which come from its pack and from nowhere else."""

from base64 import b64encode
from collections.abc import Callable
from typing import Literal, NamedTuple


class Illustration(NamedTuple):
    content: bytes
    kind: Literal["png", "jpeg"]
    width: int
    """As it is shown, in pixels."""

    @property
    def base64(self) -> str:
        return b64encode(self.content).decode()


Illustrations = Callable[[str], Illustration | None]
"""Gives the picture at an address in a level's text."""


def no_illustrations(_: str) -> None:
    """Those of a level that is in no pack."""
