"""Reads a level's file as JSON, and says in plain words why when it cannot."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from core.level.faults import LevelError, at
from core.level.places import spots

MOST_BYTES = 256 * 1024

# What is often found where the parser stops: (text before, text after, cause and fix).
_USUAL_CAUSES = [
    (r",\s*$", r"[\]}]", "There is a comma after the last item. Remove it."),
    (r"", r",\s*[\]}]", "There is a comma after the last item. Remove it."),
    (r"", r"//|/\*|#", "JSON has no comments. Remove this one."),
    (r"", r"[“”„‘’']", 'JSON needs straight double quotes: ". Retype this one.'),
    (r"", r"```", "The file has a code fence. Remove the lines that start with ```."),
    (r"", r"\\", "A backslash must be doubled in JSON: write \\{word} for {word}."),
    (r"", r"[\n\r\t]", "A text runs past the end of its line. Close its quotes, or write \\n."),
    (r"", r"True|False|None", "JSON spells these true, false and null."),
    (r"", r"\.\d", "A number needs a digit before its point: write 0.5 for .5."),
    (r"", r"[\u00a0\u202f\u200b]", "There is an invisible or no-break space here. Retype it."),
    (r'["\]}\del]\s+$', r'["\[{]', "A comma is missing before this."),
    (r"[{,]\s*$", r"\w+\s*:", 'A key needs double quotes round it, as in "title".'),
    (r'"\s*$', r"=", "Write : between a key and its value, and not =."),
    (r'"$', r"\w", 'A quote ends the text here. Inside a text, write \\" or use single quotes.'),
    (r":\s*-?\d+,$", r"\d", "A number has no commas: write 0.5 for 0,5, and 1000 for 1,000."),
    (r"", r"[−–]", "JSON needs the keyboard's minus sign: -. Retype this one."),
    (r":\s*$", r"[^\W\d]", "A text or an expression needs double quotes round it."),
    (r"\d\s*$", r"[/*%+]", "A given is a plain number. Write a sum in “compute”, in quotes."),
    (r"\d\s+$", r"[-\d]", "A comma is missing before this."),
    (r"", r"[\]}]", "This bracket does not match, or a value is missing before it."),
    (r"", r"\Z", "The file ends too early. A closing ] or } may be missing."),
]


def read_json(path: Path, max_bytes: int = MOST_BYTES) -> Any:
    with at(file=path):
        return parse_json(read_content(path, max_bytes), max_bytes)


def read_content(path: Path, max_bytes: int = MOST_BYTES) -> bytes:
    """A file's bytes, or just enough of them to show that it is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise LevelError(f"The file cannot be read ({error.strerror}).", file=path) from error


def as_text(content: bytes | str) -> str:
    if isinstance(content, str):
        return content
    return content.decode(json.detect_encoding(content), "replace")


def parse_json(content: bytes | str, max_bytes: int = MOST_BYTES) -> Any:
    if len(content) > max_bytes:
        raise LevelError(f"The file is over the limit of {max_bytes // 1024:,} KB.")
    try:
        value = json.loads(content, object_pairs_hook=_without_repeats, parse_constant=_refuse)
        json.dumps(value, ensure_ascii=False).encode()  # JSON allows half of an emoji.
        return value
    except LevelError as fault:
        fault.place = _line_of_refusal(as_text(content), fault.place)
        raise
    except json.JSONDecodeError as error:
        raise LevelError(_cause(error), _place(error)) from error
    except UnicodeDecodeError as error:
        raise LevelError("The file is not Unicode text. Save it again as UTF-8.") from error
    except UnicodeEncodeError as error:
        before = error.object[max(0, error.start - 20) : error.start]
        raise LevelError(f"There is a broken character after “{before}”. Retype it.") from error
    except RecursionError as error:
        raise LevelError("Brackets are nested too deeply.") from error
    except ValueError as error:
        raise LevelError("A number has too many digits.") from error


def _place(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    if before.endswith(",") and error.doc.startswith(("]", "}"), error.pos):
        error = json.JSONDecodeError(error.msg, error.doc, len(before) - 1)  # At the comma.
    return f"line {error.lineno}, column {error.colno}"


def _line_of_refusal(text: str, repeated_key: str) -> str:
    """The parser does not say where it met a key for the second time, or a NaN."""
    seen = set()
    for spot in spots(text):
        is_repeat = spot.place in seen and spot.place.endswith(repeated_key)
        if is_repeat if repeated_key else spot.start.lstrip("-") in ("NaN", "Infinity"):
            return f"line {spot.line}"
        seen.add(spot.place)
    return ""


def _cause(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "The file is empty."
    before, after = error.doc[max(0, error.pos - 200) : error.pos], error.doc[error.pos :]
    for ending, start, cause in _USUAL_CAUSES:
        if re.search(ending, before) and re.match(start, after):
            return cause.replace("{word}", re.split(r"(?<=.)\W", after[:20])[0])
    return f"This is not JSON: {error.msg.removesuffix(' at')}."


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise LevelError(f"The key “{key}” is written twice. Remove or rename one.", key)
    return found


def _refuse(word: str) -> None:
    raise LevelError(f"{word} is not a JSON number. For −∞, compute it as -inf.")
