"""Level text reads the same on screen, in the PDF and in Moodle."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from core.level.markup import markdown_parser
from core.notation import Notation
from core.play.review import review
from desktop_app.cli import main
from desktop_app.screens.autoplay import settle
from desktop_app.theme import look
from desktop_app.widgets.markdown import markdown_html, text_document
from desktop_app.widgets.rich_text import RichText
from tests.moodle import parse_blanks
from tests.plays import level_data, rule

pytestmark = pytest.mark.usefixtures("qapp")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
DATA = Path(__file__).parents[1] / "data" / "display"
PICTURE = "\ufffc"


def render_text(markdown):
    text = text_document(markdown_html(markdown), look.font(15)).toPlainText()
    return " ".join(text.split())


def export_pdf_text(source, tmp_path):
    pdf = tmp_path / "a.pdf"
    assert main(["export", str(source), "--pdf", str(pdf), "--variants", "1"]) == 0
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    return text.split("\fKey")[0]


def export_moodle_question(source, tmp_path):
    xml = tmp_path / "a.xml"
    assert main(["export", str(source), "--moodle", str(xml)]) == 0
    return ElementTree.parse(xml).find(".//questiontext")


def get_screen_texts(window, source):
    window.go("play", level=str(source))
    settle()
    widgets = window.current.area.findChildren(RichText)
    return [" ".join(widget._document().toPlainText().split()) for widget in widgets]


def fill_text(text, notation=None, **givens):
    task = rule({"prompt": text, "answer": "1 + 1"}, given=givens, notation=notation or Notation())
    return task.scene(task.start()).fill(text)


@needs_poppler
def test_a_negative_value_keeps_its_meaning_everywhere(window, tmp_path):
    source = DATA / "negative-in-formula.json"
    assert "Work out (−3)2 − (−2)." in get_screen_texts(window, source)
    assert re.search(r"\(−3\)2?−\(−2\)", "".join(export_pdf_text(source, tmp_path).split()))
    moodle = html.unescape(export_moodle_question(source, tmp_path).findtext("text"))
    assert r"\({(-3)}^2 - {(-2)}\)" in moodle


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$2{{a}} + {{c}}{{a}}$", "2(−3) + 4(−3)"),
        (r"$2{{c}}$, ${{c}}{{c}}$, ${{c}}x$", "2(4), 4(4), 4x"),
        (r"$-{{a}} \times {{a}}$", "−(−3) × (−3)"),
        (r"${{a}} + {{c}} = {{a}}$", "−3 + 4 = −3"),
        (r"$e^{{a}}$ and $f({{a}}, {{a}})$", "e−3 and f(−3, −3)"),
        (r"$$\cos{{a}} \le {{a}}$$", "cos(−3) ≤ −3"),
        (r"\({{v[0]}}^2\)", "(−1)2"),
        ("{{a}}² − {{a}}", "(−3)² − (−3)"),
        ("{{a}}^2 + {{c}}*{{a}}*{{c}}", "(−3)^2 + 4*(−3)*4"),
        ("It is **{{a}}**, or {{a}} + 1.", "It is −3, or −3 + 1."),
        ("${{c}}-${{c + 1}} and $5 or {{c * 2}} $", "$4-$5 and $5 or 8 $"),
        (r"$P({{word}})$", "P(a (b) [c])"),
        ("{{word}}", "a (b) [c]"),
    ],
)
def test_values_are_parenthesised_only_where_needed(text, expected):
    givens = {"a": -3, "c": 4, "v": [-1, 2], "word": {"text": "a (b) [c]"}}
    assert render_text(fill_text(text, **givens)) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("(-3)**2 + x", "(−3)^2 + x"),
        ("x - -2", "x − (−2)"),
        ("-2 * x * -2", "−2 × x × (−2)"),
        ("(x**2)**3", "(x^2)^3"),
    ],
)
def test_the_method_in_a_worked_solution_keeps_its_parentheses(answer, expected):
    assert (
        rule({"answer": answer}, given={"x": 2}).worked().text.startswith(f"Work out {expected}.")
    )


def test_a_value_is_a_whole_argument_of_a_latex_command():
    assert fill_text(r"$\frac{{a}}{{a}} \sqrt{{a}}$", a=-3) == r"$\frac{−3}{−3} \sqrt{−3}$"
    assert fill_text(r"\[ \frac{{a}}{2}{{a}} \]", a=-3) == r"\[ \frac{−3}{2}{(−3)} \]"


def test_a_decimal_comma_is_not_latex_punctuation():
    assert fill_text("${{a}}$", Notation(",", "."), a=0.5) == "${0{,}5}$"


@pytest.mark.parametrize(
    ("prompt", "note_count"),
    [(r"${{x + 1}}$", 1), (r"\(\sqrt{x}\) and {x}", 1), (r"\[ \frac{x}{{x}} \]", 0)],
)
def test_check_notes_braces_that_show_no_value(prompt, note_count):
    result = review(json.dumps(level_data({"prompt": prompt, "answer": "2 * x"}, given={"x": 1})))
    assert (len(result.notes), result.faults) == (note_count, [])


@needs_poppler
def test_signs_in_options_are_shown_as_typed_everywhere(window, tmp_path):
    source, options = DATA / "signs-in-options.json", ["> 5", "5", "< 5", "- 5", "+ 5"]
    assert {"What is 2*3*4?", *options} <= set(get_screen_texts(window, source))
    pdf = export_pdf_text(source, tmp_path)
    assert "2*3*4" in pdf
    assert re.findall(r"☐[A-E](.+)", pdf.replace(" ", "")) == [">5", "5", "<5", "-5", "+5"]
    moodle = export_moodle_question(source, tmp_path).findtext("text")
    assert "2*3*4" in moodle
    assert [html.unescape(text) for _, text, _ in parse_blanks(moodle)[0]] == options


@pytest.mark.parametrize(
    "option",
    ["+", "-", "*", ">", "#", "# of heads", "> the mean", "1.", "2) both", "---", "[a]: b.py"],
)
def test_an_option_is_never_a_list_or_a_quote(play, option):
    area = play({"type": "choose", "options": [{"text": option, "when": True}, {"text": "no"}]})
    assert area.task.cards[0].accessibleName() == option


@pytest.mark.parametrize(
    "text",
    [
        *("a*b*c", "2**3**2", "x**2 + y**2", "(a+b)*(c+d)*2", "2*-3*-4", "rate*slope*2", "?*?*2"),
        *("> 5", ">= 0.5", "- x + 1", "+ 5", "12.", "[a + b](c + d)", r"a * b * c"),
    ],
)
def test_arithmetic_in_prose_is_shown_as_typed(text):
    assert render_text(text) == text
    assert render_text(f"Right.\n\n{text}\n\nNext.") == f"Right. {text} Next."


@pytest.mark.parametrize("text", ["x<-3", "a->b", "p=>q"])
def test_the_font_merges_no_signs_into_an_arrow(text):
    document = text_document(markdown_html(text), look.font(15))
    document.setTextWidth(300)
    document.size()
    [run] = document.firstBlock().layout().glyphRuns(0, len(text))
    assert run.glyphIndexes() == run.rawFont().glyphIndexesForString(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*a* and 2*x*y", "<p><em>a</em> and 2*x*y</p>"),
        ("*Is it 2*3*4?*", "<p><em>Is it 2*3*4?</em></p>"),
        ("**a*b** **key**s", "<p><strong>a*b</strong> <strong>key</strong>s</p>"),
        ("**G**PT un**bold**ed", "<p><strong>G</strong>PT un<strong>bold</strong>ed</p>"),
        ("**3**4 *this*?", "<p><strong>3</strong>4 <em>this</em>?</p>"),
        ("***a***b", "<p><em><strong>a</strong></em>b</p>"),
        ("这是*重点*内容", "<p>这是<em>重点</em>内容</p>"),
        ("- 5 cats\n- 3 dogs", "<ul><li>5 cats</li><li>3 dogs</li></ul>"),
        ("- 5\n\n- 3", "<ul><li><p>5</p></li><li><p>3</p></li></ul>"),
        ("Buy:\n- 5 cats", "<p>Buy:</p><ul><li>5 cats</li></ul>"),
        ("> A quote", "<blockquote><p>A quote</p></blockquote>"),
        ("# Welcome", "<h1>Welcome</h1>"),
        (r"\[1, -2\] \[MASK\] `\(x\)`", r"<p>[1, -2] [MASK] <code>\(x\)</code></p>"),
    ],
)
def test_ordinary_markdown_still_works(text, expected):
    assert markdown_parser().render(text).replace("\n", "") == expected


@needs_poppler
def test_backslash_delimiters_are_rendered_everywhere(window, tmp_path):
    source = DATA / "latex-delimiters.json"
    assert {f"Scale by √dk, so {PICTURE}", "Double x."} <= set(get_screen_texts(window, source))
    pdf = export_pdf_text(source, tmp_path)
    assert "√d" in pdf and "\\" not in pdf
    moodle = html.unescape(export_moodle_question(source, tmp_path).findtext("text"))
    assert r"\(\sqrt{d_k}\), so \[s = \frac{q \cdot k}{\sqrt{d_k}}\]" in moodle


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\( a_1 + b_1 \) and \(c\)", "a1 + b1 and c"),
        ("\\[\na\n+ b\n- c\n\\]", "a + b − c"),
        ("$$\na\n=\nb\n$$", "a = b"),
        (r"\[\begin{matrix}1\\[2pt]2\end{matrix}\]", PICTURE),
        (r"\[x\]", "x"),
    ],
)
def test_latex_as_other_tools_write_it(text, expected):
    assert render_text(text) == expected


@pytest.mark.parametrize("name", ["my shot.png", "Screenshot (2).png", "año 1/a b.png"])
def test_a_picture_name_may_have_spaces(tmp_path, capsys, name):
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.json").write_text("{}")
    task = {"prompt": f"![A shot]({name}) (see above)", "answer": "1 + 1"}
    (pack / "a.json").write_text(json.dumps(level_data(task)))
    assert main(["check", str(pack)]) == 1
    assert name in "".join(capsys.readouterr())
    (pack / name).parent.mkdir(exist_ok=True)
    (image := QImage(8, 8, QImage.Format.Format_RGB32)).fill(0)
    image.save(str(pack / name))
    assert main(["check", str(pack)]) == 0
    question = export_moodle_question(pack, tmp_path)
    assert "<img " in question.findtext("text") and question.find("file") is not None
    pdf = tmp_path / "a.pdf"
    assert main(["export", str(pack), "--pdf", str(pdf), "--variants", "1"]) == 0
    assert b"/Subtype /Image" in pdf.read_bytes()
