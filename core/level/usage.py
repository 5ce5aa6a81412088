"""Which of a level's names are used. It goes by their words, so it needs no sound level."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.level.format import Level

_DEFINITIONS = {"given", "compute", "functions", "show"}
PROSE = {
    *("id", "type", "title", "blurb", "teaches", "intro", "outro", "prompt", "hints", "after"),
    *("text", "reason", "help", "label", "about", "output", "catches", "ends", "mark"),
}


def unused_results(level: Level) -> list[str]:
    """Those that no task or picture comes to use."""
    written = _words(level.model_dump(exclude=_DEFINITIONS, warnings=False))
    used = words_behind(written, level.compute, level.functions)
    return [name for name in level.compute if name not in used]


def words_behind(
    texts: Iterable[str], compute: Mapping[str, object], functions: Mapping[str, object]
) -> set[str]:
    """The words of these expressions, and of every result and function that they rest on."""
    bodies = {**compute, **{head.split("(")[0]: body for head, body in functions.items()}}
    waiting, found = list(texts), set[str]()
    while waiting:
        new = set(_words(waiting.pop())) - found
        found |= new
        waiting += [str(bodies[name]) for name in new if name in bodies]
    return found


def _words(value: Any, is_prose: bool = False) -> Iterator[str]:
    """The words of every expression in a part of the level. In prose, only {{these}} count."""
    if isinstance(value, str):
        expressions = re.findall(r"\{\{(.+?)\}\}", value) if is_prose else [value]
        yield from re.findall(r"\w+", " ".join(expressions))
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _words(part, key in PROSE)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _words(part, is_prose)
