"""Reads and grades cloze blanks by the rules of Moodle's multianswer and numerical types."""

import html
import re

NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


def parse_blanks(text):
    """Each blank's (is_right, answer, feedback) alternatives.

    ~, # and } are delimiters unless they follow a backslash. Entities are then decoded once.
    """
    blanks = []
    for kind, inside in re.findall(r"\{\d*:([A-Z_]+):(.+?)(?<!\\)\}", text, re.DOTALL):
        alternatives = []
        for alternative in re.split(r"(?<!\\)~", inside):
            credit, rest = re.fullmatch(r"(=|%-?\d+%)?(.+)", alternative, re.DOTALL).groups()
            answer, *feedback = re.split(r"(?<!\\)#", rest, maxsplit=1)
            assert kind != "NUMERICAL" or re.fullmatch(f"{NUMBER}:{NUMBER}", answer)
            texts = (html.unescape(t).replace(r"\#", "#") for t in (answer, "".join(feedback)))
            alternatives.append((credit == "=", *texts))
        assert any(is_right for is_right, _, _ in alternatives)
        blanks.append(alternatives)
    return blanks


def grade_number(blank, typed):
    """(is_right, feedback) of the first alternative that matches."""
    for is_right, answer, feedback in blank:
        value, tolerance = map(float, answer.split(":"))
        if abs(typed - value) <= tolerance + 1e-14 * abs(value):
            return is_right, feedback
    return False, ""


def get_box_width(blank):
    """The length of the longest alternative. PHP stores a float with 14 significant digits."""
    values = (answer.partition(":")[0] for _, answer, _ in blank)
    is_float = re.compile(r"-?\d+[.e].*").fullmatch
    return max(len(f"{float(value):.14g}" if is_float(value) else value) for value in values)
