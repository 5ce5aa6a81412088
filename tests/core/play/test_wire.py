import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.level.calculation import Plan
from core.level.faults import LevelError
from core.level.loading import find_level, parse_level
from core.model.voice import voice
from core.play.checking import check_level
from core.play.circuit.editor import Editor
from core.play.circuit.readings import readings
from core.play.circuit.wiring import OUTPUT, Port, wiring_from
from core.play.dealing import deal, rule_for

MANUAL = Path(__file__).parents[3] / "docs" / "wire-and-repair.md"
EXAMPLES = [
    json.loads(text) for text in re.findall(r"```json\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
]
WIRED = ["wire-the-dot-product", "wire-softmax", "wire-a-head", "wire-a-block", "the-whole-model"]
REPAIRED = ["the-broken-head", "the-leaky-block", "the-broken-generator"]


def rule_of(level, task=0, variant=0):
    level = find_level(level) if isinstance(level, str) else level
    return rule_for(level.tasks[task], deal(Plan(level), variant))


def own_level(given=None, more=None, **task):
    task = {"id": "t", "type": "wire", "prompt": "Go.", "parts": ["*", "+", "sum"]} | task
    data = {"format": 1, "id": "x", "title": "X", "given": given or {"a": [1, 2], "b": [3, 5]}}
    return parse_level(data | {"tasks": [{"target": "dot(a, b)"} | task]} | (more or {}))


def marked(rule, text):
    return rule.mark(rule.read(text))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_the_manuals_examples_pass_the_check(example):
    assert check_level(parse_level(example)) == 1


def test_the_manuals_typed_wiring_wins():
    assert marked(rule_of(parse_level(EXAMPLES[0]), 1), "dot(b, a) / size(a) / size(b)").par


@pytest.mark.parametrize(
    ("level", "task", "text", "par"),
    [
        ("wire-the-dot-product", 0, "sum(you * film)", True),
        ("wire-the-dot-product", 0, "sum((film + you) * you - you * you)", False),
        ("wire-the-dot-product", 1, "dot(film, you) + dot(friend, film)", False),
        ("wire-the-dot-product", 1, "dot(film, friend + you)", True),
        ("wire-softmax", 0, "exp(scores - sum(scores)) / sum(exp(scores - sum(scores)))", False),
        ("wire-a-head", 0, "blend(softmax(scale(causal_mask(dots(queries, keys)))), values)", True),
        ("wire-a-head", 0, "blend(softmax(causal_mask(dots(scale(queries), keys))), values)", True),
        ("wire-a-block", 0, "head(layer_norm(tokens)) + tokens", True),
        (
            "the-whole-model",
            1,
            "softmax(last(unembed(final_norm(stack(position(text) + embed(text))))))",
            True,
        ),
    ],
)
def test_any_wiring_that_behaves_the_same_wins(level, task, text, par):
    mark = marked(rule_of(level, task), text)
    assert (mark.verdict, mark.par) == ("right", par)


@pytest.mark.parametrize(
    ("level", "task", "text"),
    [
        ("wire-the-dot-product", 0, "sum(film) * sum(you)"),
        ("wire-the-dot-product", 0, "film * you"),
        ("wire-softmax", 0, "scores / sum(scores)"),
        ("wire-softmax", 0, "exp(scores) / exp(sum(scores))"),
        ("wire-softmax", 1, "exp(huge) / sum(exp(huge))"),
        ("wire-softmax", 2, "softmax(scores * temperature)"),
        ("wire-a-head", 0, "blend(softmax(causal_mask(dots(queries, keys))), values)"),
        ("wire-a-head", 0, "blend(softmax(scale(dots(queries, keys))), values)"),
        ("wire-a-head", 0, "blend(softmax(causal_mask(scale(dots(keys, queries)))), values)"),
        ("wire-a-block", 0, "layer_norm(tokens) + head(layer_norm(tokens))"),
        ("wire-a-block", 2, "block(block(block(tokens, weights_2), weights_1), weights_3)"),
        ("the-whole-model", 1, "softmax(unembed(last(final_norm(stack(embed(text))))))"),
        ("the-whole-model", 1, "softmax(unembed(last(stack(embed(text) + position(text)))))"),
    ],
)
def test_near_misses_lose_and_cost_nothing(level, task, text):
    mark = marked(rule_of(level, task), text)
    assert (mark.verdict, mark.free) == ("wrong", True)
    assert "wanted" in mark.note.text


def test_luck_on_the_levels_own_numbers_gets_a_true_counter_example():
    rule = rule_of(own_level({"a": 2, "b": 2}, target="a * b"))
    said = marked(rule, "a + b").note.text.replace("−", "-")
    assert said.startswith("It works on some numbers, but not on all.")
    a, b, yours, wanted = map(int, re.findall(r"-?\d+", said))
    assert (yours, wanted) == (a + b, a * b) and yours != wanted


def test_the_solution_inputs_and_hints_come_from_the_target():
    rule = rule_of(own_level(target="dot(a, b) + 2"))
    assert (rule.value(), rule.inputs, rule.par) == ("sum(a * b) + 2", ["a", "b", "2"], 3)
    assert "**× multiply** takes a and b" in rule.hints()[1].text


def part(kind, *sources):
    return {"part": kind, "from": list(sources)}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"parts": {}, "out": None}, "Nothing reaches"),
        ({"parts": {"#1": part("add", "a", None)}, "out": "#1"}, "loose end"),
        ({"parts": {"#1": part("sum", "#2"), "#2": part("sum", "#1")}, "out": "#1"}, "circle"),
        ({"parts": {f"#{n}": part("sum", "a") for n in range(999)}, "out": "#1"}, "up to 30"),
        ({"parts": {"#1": part("dot", "a", "b")}, "out": "#1"}, "no such part"),
        ({"parts": {}, "out": "dot(a, b)"}, "not one of the inputs"),
        ({"parts": {"#1": part("sum", "a") | {"at": "here"}}, "out": "#1"}, "not a wiring"),
        ([1, 2], "not a wiring"),
        (None, "not a wiring"),
    ],
)
def test_a_wiring_that_is_not_whole_gets_a_message(answer, words):
    mark = rule_of(own_level()).mark(answer)
    assert mark.verdict == "unreadable" and words in mark.note.text


@pytest.mark.parametrize("text", ["dot(a, b)", "13", "a[0] * b", "", "{", "sum(c)"])
def test_a_typed_wiring_must_keep_to_the_tray(text):
    assert marked(rule_of(own_level()), text).verdict == "unreadable"


def test_a_shape_error_names_the_part():
    rule = rule_of(own_level({"a": [1, 2], "b": [3, 5], "c": [1, 2, 3]}, inputs=["a", "b", "c"]))
    said = rule.mark({"parts": {"#1": part("add", "a", "c")}, "out": "#1"}).note.text
    assert "**+ add** is stuck" in said and "a list of 2 and a list of 3" in said


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ({"parts": ["+"]}, "no part “multiply”"),
        ({"parts": ["*", "summ"]}, "Did you mean “sum”"),
        ({"par": 1}, "over par"),
        ({"solution": "sum(a + b)"}, "does not give"),
        ({"target": "a"}, "nothing to wire"),
        ({"target": "sum(a) + 8", "solution": "sum(a) + sum(b)"}, "fixed"),
        ({"type": "repair", "faults": ["relu-skipped"]}, "does not change the result"),
        ({"type": "repair", "faults": [{"wiring": "sum(b * a)"}]}, "does not change the result"),
        ({"type": "repair", "faults": ["no-such-slip"]}, "no slip"),
    ],
)
def test_check_explains_a_faulty_task(task, words):
    with pytest.raises(LevelError, match=words):
        check_level(own_level(**task))


def test_the_canvas_never_shows_a_later_answer():
    wire = own_level().tasks[0].model_dump(exclude_defaults=True)
    enter = {"id": "e", "type": "enter", "prompt": "Now you.", "answer": "dot(a, b)"}
    rule = rule_of(own_level(more={"tasks": [wire, enter]}))
    assert rule.mark(rule.solution()).verdict == "right"  # This adds the edge cases.
    shown = [tuple(t.bench.value(name).value.tolist() for name in "ab") for t in rule.trials]
    assert len(shown) == 14 and ([1, 2], [3, 5]) not in shown


@pytest.mark.parametrize("name", REPAIRED)
def test_every_planted_fault_shows_and_can_be_mended(name):
    level = find_level(name)
    for position, task in enumerate(level.tasks):
        rules = [rule_of(level, position, variant) for variant in range(len(task.faults))]
        assert len({rule.planted.help for rule in rules}) == len(task.faults)
        for rule in rules:
            editor = Editor(rule)
            assert editor.boxes[OUTPUT].value and not editor.matches
            assert rule.mark(rule.start()).verdict == "wrong"
            assert rule.mark(rule.solution()).par
            assert rule.hints() and rule.planted.help in rule.worked().text


def test_only_the_broken_part_is_worth_swapping_and_guesses_spoil_par():
    rule = rule_of("the-broken-head")
    editor, mended = Editor(rule), []
    for id in list(editor.wiring.parts):
        editor.swap(id)
        mended += [id] * rule.is_right(editor.answer)
        editor.restore(rule.start())
    assert mended == list(rule.broken)
    editor.swap(mended[0])
    mark = rule.mark(editor.answer)
    assert (mark.verdict, mark.par) == ("right", False)


def test_the_whole_wiring_is_the_voice():
    rule, model = rule_of("the-whole-model", 1), voice().model
    wiring, ids = wiring_from(rule.solution()), model.encode(rule.task.voice[0])
    powers = np.exp(model.next_logits(ids).value.astype(float))
    assert np.allclose(rule.run(wiring, 0).result.value, powers / powers.sum(), atol=1e-4)
    spoken = list(rule.speak(wiring, seed=0))
    assert spoken[19].ids == (*ids, *list(model.generate(ids, seed=0, most=20))[-1].ids)


def test_the_voices_blocks_one_by_one_are_its_stack():
    blocks = [f"block_{n + 1}" for n in range(voice().model.config.blocks)]
    text = "".join(f"{block}(" for block in blocks[::-1]) + "embed(text)" + ")" * len(blocks)
    task = {"voice": ["Once"], "parts": ["embed", "stack", *blocks], "target": "stack(embed(text))"}
    assert marked(rule_of(own_level(**task)), text).verdict == "right"


@pytest.mark.parametrize("name", WIRED + REPAIRED)
def test_wiring_at_random_gives_only_numbers_and_messages(name):
    level, dice = find_level(name), random.Random(name)
    for position in (n for n, task in enumerate(level.tasks) if task.type != "steer"):
        editor = Editor(rule := rule_of(level, position))
        for _ in range(14):
            id = editor.add(dice.choice(list(rule.kinds)))
            fed = [other for other, box in editor.boxes.items() if box.value and other != OUTPUT]
            for port in range(len(editor.wiring.sources(id))):
                editor.connect(Port(id, port), dice.choice(fed))
            editor.connect(Port(OUTPUT, 0), id)
            assert editor.boxes[id].value or editor.boxes[id].error
            assert readings(editor, id, "", "", "") and readings(editor, OUTPUT, "", "", "")
            assert rule.mark(editor.answer).note.text


def test_a_circle_is_refused_as_it_is_made():
    editor = Editor(rule_of(own_level()))
    first, second = editor.add("sum"), editor.add("sum")
    editor.connect(Port(second, 0), first)
    with pytest.raises(InputError, match="circle"):
        editor.connect(Port(first, 0), second)


@pytest.mark.parametrize("variant", range(4))
def test_a_repair_that_is_written_as_an_expression_has_sound_parts(variant):
    repair = {"type": "repair", "parts": ["*", "sum"], "target": "sum(a * b)"}
    faults = [{"part": "sum", "does": "max(x)"}, {"wiring": "sum(a * a)"}]
    rule = rule_of(own_level(**repair, faults=faults), variant=variant)
    assert marked(rule, "sum(a * b)").verdict == "right"
    assert marked(rule, "sum(a * a)").verdict == "wrong"
    assert marked(rule, json.dumps(rule.start())).verdict == "wrong"
