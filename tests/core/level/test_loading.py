import hashlib
import json

import pytest

from core.level.faults import LevelError, at
from core.level.loading import load_level
from core.level.variants import draw_givens
from core.play.checking import check_level
from tests.plays import WHO_IS_IT, level, level_data

TEXT = WHO_IS_IT.read_text(encoding="utf-8")


def fault(tmp_path, content):
    path = tmp_path / "mine.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    with pytest.raises(LevelError) as caught, at(file=path):
        check_level(load_level(path), 2)
    assert str(caught.value).startswith(str(path))
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_by_notepad_is_the_same_level(tmp_path, encoding):
    path = tmp_path / "saved.json"
    path.write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert load_level(path).hash == load_level(WHO_IS_IT).hash


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ('"shares @ words"', '"shares @ words",', "line 17", "comma after the last"),
        ('"format": 1,', '"format": 1, // new', "line 2", "no comments"),
        ('"id": "who-is-it"', '“id”: "who-is-it"', "line 3", "straight double quotes"),
        ('{\n  "format"', '```json\n{\n  "format"', "line 1", "code fence"),
        ('"format": 1,', '"format": 1', "line 3", "comma is missing"),
        ("Score each", "$\\sqrt{2}$", "line 20", "backslash must be doubled"),
        ("Score each", "$\\frac{1}{2}$", "tasks[0].prompt", "write \\\\frac"),
        ("Score each", "$2 \\times 3$", "tasks[0].prompt", "write \\\\times"),
        ('"format": 1,', '"format": 1, "title": "A",', "line 4", "written twice"),
        ('"format": 1,', '"format": 3,', "format", "newer Token Tower"),
        ('"decimals"', '"decimal"', "tasks[1].decimal", "Did you mean “decimals”"),
        ('"answer": "scores"', '"anwser": "scores"', "tasks[0].anwser", "Did you mean “answer”"),
        (', "answer": "scores"', "", "tasks[0].answer", "needed"),
        ('"type": "steer"', '"type": "stear"', "tasks[3]", "Did you mean “steer”"),
        ("[2, 0, 0]", "[2, 0, NaN]", "line 12", "NaN"),
        ("[2, 0, 0]", '[2, 0, "0"]', "given.query.value", "no quotes"),
        ("[2, 0, 0]", "[2, 0]", "given.query", "3 labels"),
        ("[0, 1, 1]", "[0, 1]", "given.words.value", "different lengths"),
        ("words @ query", "words @ qeury", "compute.scores", "Did you mean “query”"),
        ("words @ query", "words @ blend", "compute", "circle"),
        ("shares @ words", "words @ shares", "compute.blend", "labels differ"),
        ("{{query}}", "{{nothing}}", "intro", "not known"),
        (">= 0.8", ">= 0.99", "tasks[3]", "does not meet the goal"),
        (">= 0.8", ">= 0.1", "tasks[3]", "holds at the start"),
        ("<= 2.3", "<= 1", "tasks[3]", "does not meet par"),
        ('"of": ["shares"]', '"of": ["words"]', "views[1]", "cannot draw"),
    ],
)
def test_a_fault_has_its_place_and_cause(tmp_path, old, new, place, cause):
    assert old in TEXT
    found = fault(tmp_path, TEXT.replace(old, new))
    assert (found.place.split(",")[0], cause in found.cause) == (place, True), found


def random(*shape):
    return {"random": {"from": 0, "to": 9, "shape": shape}}


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (level_data(intro="x" * 300_000), "256 KB"),
        (level_data(given={f"x{n}": 1 for n in range(201)}), "200 names"),
        (level_data(given={"x": random(10**9, 10**9)}), "100,000 cells"),
        (level_data(given={f"x{n}": random(100_000) for n in range(11)}), "1,000,000 cells"),
        (level_data({"answer": "x + 1"}, given={"x": random(65)}), "64 cells"),
        (level_data(given={"x": random()}, require="x > 9"), "1,000 redraws"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda part: part if len(str(part)) < 20 else "",
)
def test_each_limit_is_refused_by_name(tmp_path, data, limit):
    assert limit in fault(tmp_path, data).cause


def test_a_draw_never_changes():
    # Each is the next 8 bytes of SHAKE-256("test\n7\nx\n0"), low byte first, modulo 10.
    noise = hashlib.shake_256(b"test\n7\nx\n0").digest(32)
    expected = [int.from_bytes(noise[i : i + 8], "little") % 10 for i in range(0, 32, 8)]
    assert (
        draw_givens(level(given={"other": random(), "x": random(4)}), 7)["x"].tolist() == expected
    )


def test_draws_reach_both_ends_and_skip_what_they_should():
    given = {"random": {"from": -0.2, "to": 0.3, "step": 0.1, "without": [0], "shape": [500]}}
    assert set(draw_givens(level(given={"x": given}), 0)["x"]) == {-0.2, -0.1, 0.1, 0.2, 0.3}
