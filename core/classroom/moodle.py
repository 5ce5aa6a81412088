"""Writes sheets as Moodle XML: a category for each level, and a cloze question for each variant."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from string import ascii_uppercase
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.classroom.moodle_blanks import (
    create_number_blanks,
    escape_for_blank,
    format_blank,
    format_credit,
)
from core.classroom.sheet_html import (
    Markdown,
    answer_grid,
    format_question_body,
    grid,
    note_html,
    plain,
)
from core.classroom.worksheet import Question, Sheet
from core.level.illustrations import Illustration, Illustrations, no_illustrations
from core.level.markup import markdown_parser
from core.notation import MINUS
from core.play.choose import ChooseRule
from core.play.enter import EnterRule
from core.play.rank import RankRule

if TYPE_CHECKING:
    from markdown_it.token import Token

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def moodle_xml(levels: Sequence[Sequence[Sheet]]) -> bytes:
    quiz = Element("quiz")
    for sheets in levels:
        path = f"$course$/top/Token Tower/{escape(sheets[0].title).replace('/', '//')}"
        _add_text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(map(_cloze, sheets))
    indent(quiz)
    return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True))


def _cloze(sheet: Sheet) -> Element:
    asking, telling = _Field(sheet.pictures), _Field(sheet.pictures)
    intro = asking.html(sheet.intro)
    text = intro + _join_numbered([_question(q, asking.html) for q in sheet.questions])
    worked = _join_numbered([note_html(q.rule.worked(), telling.html) for q in sheet.questions])
    question = Element("question", type="cloze")
    _add_text(question, "name", f"{escape(sheet.title)}, variant {sheet.variant}")
    _add_text(question, "questiontext", text, format="html").extend(asking.files())
    _add_text(question, "generalfeedback", worked, format="html").extend(telling.files())
    return question


def _join_numbered(parts: Sequence[str]) -> str:
    """Numbered if there are several, because a question may refer to an earlier one."""
    if len(parts) == 1:
        return parts[0]
    return "<hr>".join(f"<p><b>Question {n}</b></p>{html}" for n, html in enumerate(parts, 1))


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    # Moodle reads only an ASCII minus, and pupils copy numbers from the question.
    SubElement(element, "text").text = _NOT_IN_XML.sub(" ", text).replace(MINUS, "-")
    return element


def _question(question: Question, markdown: Markdown) -> str:
    rule, opening = question.rule, format_question_body(question, markdown)
    if isinstance(rule, EnterRule):
        blanks = create_number_blanks(rule, _html)
        return f"{opening}<p>{plain(rule.instruction)}</p>{answer_grid(rule, blanks)}"
    if isinstance(rule, ChooseRule):
        options, shown = question.options, [markdown(option) for option in question.options]
        if any("<img " in html for html in shown):  # A blank has no files of its own.
            options = tuple(ascii_uppercase[: len(options)])
            opening += grid(options, (), [[html] for html in shown])
        return f"{opening}<div>{_choice_blank(rule, options)}</div>"
    assert isinstance(rule, RankRule)
    return opening + _order_blanks(rule)


def _choice_blank(rule: ChooseRule, options: Sequence[str]) -> str:
    scene, alternatives = rule.scene(None, solved=True), []
    for position, (text, option) in enumerate(zip(options, rule.task.options, strict=True)):
        reason = f"#{escape_for_blank(_html(scene.fill(option.reason)))}" if option.reason else ""
        alternatives.append(
            format_credit(position in rule.right) + escape_for_blank(_html(text)) + reason
        )
    return format_blank("MULTIRESPONSE" if rule.task.several else "MULTICHOICE_V", alternatives)


def _order_blanks(rule: RankRule) -> str:
    """A menu for each place. Items whose values look alike may take each other's place."""
    values, shuffled, menus = rule.value_texts(), rule.start(), []
    for right in rule.solution():
        names = (
            format_credit(values[i] == values[right]) + escape_for_blank(plain(rule.items[i]))
            for i in shuffled
        )
        menus.append([format_blank("MULTICHOICE", list(names))])
    return grid([str(place) for place in range(1, len(menus) + 1)], (), menus)


def _html(text: str) -> str:
    return _Field(no_illustrations).html(text)


class _Field:
    """Writes the HTML of one of a question's fields, which carries the files of its pictures."""

    def __init__(self, pictures: Illustrations) -> None:
        self._pictures = pictures
        self._names: dict[Illustration, str] = {}

    def html(self, text: str) -> str:
        return "".join(self._tags(markdown_parser().parse(text)))

    def files(self) -> Iterator[Element]:
        for picture, name in self._names.items():
            file = Element("file", name=name, path="/", encoding="base64")
            file.text = picture.base64
            yield file

    def _tags(self, tokens: list[Token]) -> Iterator[str]:
        """None of the text's own attributes, so links are only their words, as in the game."""
        for token in tokens:
            if token.type == "inline":
                yield from self._tags(token.children or [])
            elif token.type == "maths":
                opening, closing = "()" if token.markup == "$" else "[]"
                yield f"\\{opening}{plain(token.content)}\\{closing}"
            elif token.type == "image":
                yield self._image(str(token.attrs["src"]), plain(token.content))
            elif token.tag == "code":
                code = f"<code>{plain(token.content)}</code>"
                yield f"<pre>{code}</pre>" if token.block else code
            elif not token.nesting:
                fixed = {"softbreak": " ", "hardbreak": "<br>", "hr": "<hr>"}
                yield fixed.get(token.type, plain(token.content))
            elif token.type == "ordered_list_open":
                yield f'<ol start="{int(token.attrs.get("start", 1))}">'
            elif not token.hidden and token.tag != "a":
                yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"

    def _image(self, address: str, words: str) -> str:
        if not (picture := self._pictures(address)):
            return words
        name = self._names.setdefault(picture, f"picture-{len(self._names) + 1}.{picture.kind}")
        return f'<img src="@@PLUGINFILE@@/{name}" alt="{words}" width="{picture.width}">'
