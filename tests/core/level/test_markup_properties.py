import re

from hypothesis import given
from hypothesis import strategies as st

from core.level.formulas import find_formulas
from core.level.markup import escape_block_marker, markdown_parser
from core.level.placeholders import embed_number, replace_placeholders
from core.level.text import as_markdown
from core.notation import ENGLISH
from desktop_app.widgets.markdown import markdown_words

FRAGMENTS = [*"$*_[]()\\`#>-+!. \n\n1x", r"\(", r"\)", r"\[", r"\]", "**", "![", "]("]
fuzzed_text = st.lists(st.sampled_from(FRAGMENTS), max_size=16).map("".join)


@given(fuzzed_text)
def test_any_text_parses_to_balanced_tokens_and_ordered_formulas(text):
    tokens = markdown_parser().parse(text)
    assert sum(token.nesting for token in tokens) == 0
    bounds = [index for formula in find_formulas(text) for index in (formula.start, formula.end)]
    assert bounds == sorted(bounds)


@given(fuzzed_text)
def test_escaped_text_is_shown_as_it_is(text):
    assert markdown_words(as_markdown(text)) == " ".join(text.split())


@given(st.text("-+>#.) 12x", min_size=1).filter(str.strip))
def test_any_one_line_option_of_signs_is_shown_as_typed(option):
    assert markdown_words(escape_block_marker(option)) == option.strip()


@given(
    st.from_regex(
        r"[a-z0-9](?:(?:\*|\*\*|\*-|[-+/])(?:[a-z0-9]|\([a-z]\+[0-9]\)))+", fullmatch=True
    )
)
def test_any_expression_is_shown_as_typed(expression):
    assert markdown_words(expression) == expression


operands = st.sampled_from(["{{a}}", "{{b}}", "{{a}}^2", "2{{b}}", "{{a}}{{b}}"])


@given(st.lists(st.tuples(st.sampled_from("+-×"), operands), min_size=1, max_size=4), st.data())
def test_a_filled_formula_reads_as_the_same_calculation(terms, data):
    values = {name: data.draw(st.integers(-9, 9)) for name in "ab"}
    latex = "1" + "".join(sign + operand for sign, operand in terms)
    filled = replace_placeholders(
        f"${latex}$", values, lambda p: embed_number(ENGLISH.show(values[p.expression], 0), p)
    )
    assert evaluate_as_printed(filled) == evaluate_as_printed(
        re.sub(r"\{\{(.)\}\}", lambda match: f"({values[match[1]]})", latex)
    )


def evaluate_as_printed(latex):
    """Braces are invisible in print, and a parenthesis beside an operand multiplies it."""
    python = re.sub("[${}]", "", latex).translate(str.maketrans({"−": "-", "×": "*", "^": "**"}))
    return eval(re.sub(r"(?<=[\d)])\(|(?<=\))\d", r"*\g<0>", python))
