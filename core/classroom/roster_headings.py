"""The few name headings that are recognised. Any other heading leads to a question."""

import re

_QUALIFIERS = r"(?:(?:student|pupil|learner|child|legal|preferred)(?:['’]?s)? ?)*"
_HEADING_PATTERNS = {
    "first": r"(?:first|fore|given|christian) ?names?|first|vorname|prénom|nombres?",
    "last": r"(?:last|sur|family) ?names?|last|nachname|nom(?: de famille)?|(?:primer )?apellidos?",
    "second_last": r"segundo apellido",
    "whole": r"(?:full ?|display ?|nick)?names?|students?|pupils?|learners?|氏名|姓名|이름",
}
_HEADINGS = re.compile(
    _QUALIFIERS + f"(?:{'|'.join(f'(?P<{k}>{p})' for k, p in _HEADING_PATTERNS.items())})"
)


def normalize_heading(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", cell.casefold().replace("(s)", "s")).strip(' :*"#')


def match_headings(cells: list[str]) -> dict[str, list[int]]:
    """The indices of the name headings in `cells`, by kind: first, last, second_last or whole."""
    columns_by_kind: dict[str, list[int]] = {}
    for column, cell in enumerate(cells):
        if (match := _HEADINGS.fullmatch(normalize_heading(cell[:100]))) and match.lastgroup:
            columns_by_kind.setdefault(match.lastgroup, []).append(column)
    # A bare “First” or “Last” is a heading only beside the other: alone, it may be a surname.
    bare_count = sum(normalize_heading(cell) in ("first", "last") for cell in cells)
    is_surname = bare_count == 1 and len(columns_by_kind) == 1
    return {} if is_surname or columns_by_kind.keys() == {"second_last"} else columns_by_kind
