import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QVBoxLayout, QWidget

from desktop_app.style import apply_look
from desktop_app.theme import DARK, LIGHT, Look, look
from desktop_app.widgets.markdown import markdown_html, text_document
from desktop_app.widgets.rich_text import RichText

pytestmark = pytest.mark.usefixtures("qapp")
PICTURE = "\ufffc"


def markdown_document(text, **options):
    return text_document(markdown_html(text, **options), look.font(15))


def shown(text):
    return markdown_document(text).toPlainText().replace("\u202f", " ")


def ink(text, scale=2, **options):
    """The colour of each solid dot, by its place."""
    document = markdown_document(text, sharpness=scale, **options)
    document.setTextWidth(120)
    image = QImage(120 * scale, 50 * scale, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        document.drawContents(painter, QRectF())
    dots = ((x, y) for x in range(image.width()) for y in range(image.height()))
    return {dot: c.name() for dot in dots if (c := image.pixelColor(*dot)).alpha() == 255}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**a** *b*\n`$c$`", "a b $c$"),
        ("<b>a</b> <img src='a.png'>", "<b>a</b> <img src='a.png'>"),
        ("$5 and $6, or $5-$6", "$5 and $6, or $5-$6"),
        (r"\$x\$", "$x$"),
        (r"$q\cdot k=-2x_1$", "q · k = −2x1"),
        (r"$a<b$, $\cos\theta$, $\text{<i>}$", "a < b, cos θ, <i>"),
        (r"a $\frac{1}{2}$ b", f"a {PICTURE} b"),
        (r"$q / \sqrt{d_k}$", "q/√dk"),
        (r"$\sqrt{d} x$", PICTURE),
        (r"$$\mathrm{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V$$", PICTURE),
        (r"$\begin{bmatrix}1&2\\3&4\end{bmatrix}\,\big(\quad$", PICTURE),
    ],
)
def test_what_is_shown(text, expected):
    assert shown(text) == expected


def test_links_and_images_are_only_their_words(tmp_path):
    text = f"[a](page.html) ![b]({(tmp_path / 'b.png').as_posix()})"
    assert shown(text) == "a b"
    assert "href" not in markdown_html(text)
    assert "src" not in markdown_html(text)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1",
        r"\nonsense",
        r"\left(x",
        "{(" * 30 + r"\sqrt a" + ")}" * 30,
        r"\def\a{\a\a}\a",
        r"\sqrt{x}" * 100,
        r"\frac{" * 30 + "a" + "}{b}" * 30,
        r"\left(\rule{1em}{999999em}\right)",
    ],
    ids=lambda latex: latex[:16],
)
def test_bad_or_huge_latex_shows_as_its_source(latex):
    assert shown(f"${latex}$") == f"${latex}$"


PIECES = [*"$$$*_^{}[]()<>&\\`#|-! \n1x", r"\frac", r"\sqrt", r"\left", "**", "<img src=a>"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_is_shown_without_naming_a_resource(text):
    html = markdown_html(text)
    assert html.count("<img") == html.count('<img src="data:image/png;base64,')
    assert "<a " not in html


def test_a_role_colours_its_word_only_in_bold():
    roles = {"query": "query"}
    assert set(ink("**Query**", roles=roles).values()) == {DARK.query}
    assert set(ink("query **key**", roles=roles).values()) == {DARK.text}


def test_a_formula_has_the_colour_of_the_text():
    assert set(ink(r"$\frac{1}{2}$", look=Look(LIGHT), colour="muted").values()) == {LIGHT.muted}


@pytest.mark.parametrize("latex", [r"\mathbf{H}", r"\mathbf{H}^{\frac{1}{2}}"])
def test_a_formula_stands_on_the_baseline(latex):
    dots = ink(f"H ${latex}$")
    text, formula = (max(y for x, y in dots if (x < 24) == side) for side in (True, False))
    assert abs(text - formula) <= 2


def test_a_wide_formula_shrinks_to_fit():
    document = markdown_document(r"$\frac{a}{b}" + "+c" * 20 + "$")
    document.setTextWidth(200)
    assert document.idealWidth() <= 200


def test_the_widget_fits_its_text_and_follows_the_look(qtbot):
    panel, text = QWidget(), RichText()
    qtbot.addWidget(panel)
    column = QVBoxLayout(panel)
    column.addWidget(text)
    column.addStretch()
    panel.setFixedSize(300, 600)
    text.set_markdown("Drag the **query** towards $k$. " * 5)
    panel.show()
    assert text.plain_text() == ("Drag the query towards k. " * 5).strip()
    before = text.height()
    assert before == text.heightForWidth(text.width()) > text.heightForWidth(2000)
    look.palette, look.text_scale = LIGHT, 1.5
    apply_look()
    qtbot.waitUntil(lambda: text.height() > 1.5 * before)
    image = text.grab().toImage()
    assert QColor(LIGHT.text) in [image.pixelColor(x, y) for x in range(60) for y in range(30)]


def test_simple_maths_does_not_load_the_typesetter():
    script = r"""
import sys
from PySide6.QtGui import QGuiApplication
from desktop_app.widgets.markdown import markdown_html
app = QGuiApplication()
assert "<sub>" in markdown_html(r"$e^{-x} + d_k \times QK^\top$")
assert not {"ziamath", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
