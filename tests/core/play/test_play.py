import pytest

from core.errors import InputError
from core.level.loading import load_level
from core.notation import ENGLISH, notation_for
from core.play.play import Play, open_play
from core.play.scratchpad import Scratchpad
from core.progress.journal import Journal
from core.progress.learners import create_learner
from tests.plays import WHO_IS_IT, level, rule

RANDOM = {"a": {"random": {"from": 100, "to": 100_000}}}
THIRD = {"answer": "a / 3"}


def win(play):
    while True:
        assert play.submit(play.rule.solution()).verdict == "right"
        if play.won:
            return play.stars
        play.advance()


@pytest.fixture
def learner(data_folder):
    return create_learner(data_folder, "Ada")


def test_what_costs_a_try():
    play, tries = Play(level(THIRD, given={"a": 2000})), []
    for typed in ("oops", "666.66", "5", "5.0", "666.7"):
        play.submit([typed])
        tries.append(play.tries)
    assert tries == [0, 0, 1, 1, 2]


def test_stars_are_lost_one_by_one():
    perfect, hinted, mistaken = (Play(level(THIRD, given=RANDOM)) for _ in range(3))
    hinted.hint()
    mistaken.submit(["0"])
    assert [win(play) for play in (perfect, hinted, mistaken)] == [
        ["won", "unaided", "par"],
        ["won", "par"],
        ["won", "unaided"],
    ]


def test_a_goal_met_off_par_wins_two_stars_and_by_any_route():
    play = Play(load_level(WHO_IS_IT))
    for _ in range(3):
        play.submit(play.rule.solution())
        play.advance()
    assert play.submit({"query": [-9, 0, 9]}).verdict == "unreadable"
    assert (play.submit({"query": [0, 0, 1]}).verdict, play.tries) == ("wrong", 0)
    play.submit({"query": [-2, 2, 2]})
    assert (play.won, play.stars) == (True, ["won", "unaided"])


def test_three_wrong_tries_bring_the_solution_and_then_fresh_numbers():
    play = Play(level(THIRD, given=RANDOM))
    shown = play.rule.solution()
    for typed in "123":
        play.submit([typed])
    assert play.revealed
    assert shown[0] in play.reveal().text
    play.retry()
    assert play.submit(shown).verdict == "wrong"
    assert win(play) == ["won"]


def test_a_repeated_task_has_new_numbers_each_time():
    play, answers = Play(level(THIRD | {"repeat": 3}, given=RANDOM)), set()
    for _ in range(2):
        answers.add(play.rule.value())
        play.submit(play.rule.solution())
        play.advance()
    assert len(answers | {play.rule.value()}) == 3


def test_a_play_is_resumed_where_it_stopped_with_its_numbers_hints_and_tries(learner):
    made = level(THIRD, {"answer": "a * 2"}, given=RANDOM)
    first = open_play(made, Journal(learner), notation_for("de"))
    first.submit(first.rule.solution())
    first.advance()
    first.hint()
    first.submit(["1,5"])
    second = open_play(made, Journal(learner), ENGLISH)
    state = (second.step, second.variant, len(second.hints), second.tries, second.answer)
    assert state == (1, first.variant, 1, 1, ["1,5"])
    assert win(second) == ["won"]
    assert open_play(made, Journal(learner), ENGLISH).variant != first.variant


def test_a_win_that_was_cut_off_before_it_was_saved_is_not_lost(learner):
    made = level(THIRD, given=RANDOM)
    win(open_play(made, Journal(learner), ENGLISH))
    [file] = learner.folder.glob("*.jsonl")
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    assert open_play(made, journal := Journal(learner), ENGLISH).won
    assert len(journal.of_kind("win")) == 1


def test_learners_get_their_own_numbers_and_an_edited_level_starts_again(learner, data_folder):
    made = level(THIRD, THIRD, given=RANDOM)
    ours = open_play(made, Journal(learner), ENGLISH)
    ours.submit(ours.rule.solution())
    theirs = open_play(made, Journal(create_learner(data_folder, "Ada")), ENGLISH)
    assert ours.variant != theirs.variant
    edited = level(THIRD, {"answer": "a"}, given=RANDOM)
    assert open_play(edited, Journal(learner), ENGLISH).step == 0


def test_values_that_display_alike_may_be_ranked_either_way():
    task = {"type": "rank", "by": "[1.001, 1.002, 5]", "items": ["a", "b", "c"]}
    ranking = rule(task)
    verdicts = [
        ranking.mark(ranking.read(order)).verdict for order in ("c a b", "c,a,b", "c>b>a", "a,c,b")
    ]
    assert verdicts == ["unreadable", "right", "right", "wrong"]


def test_several_options_must_all_be_picked_and_a_prediction_is_free():
    options = [{"text": f"over {n}", "when": f"a > {n}", "reason": "See."} for n in (1, 2, 9)]
    several = rule({"type": "choose", "options": options, "several": True}, given={"a": 5})
    assert [several.mark(p).verdict for p in ([0], [0, 1], [0, 1, 2])] == [
        "wrong",
        "right",
        "wrong",
    ]
    guess = Play(level({"type": "choose", "options": options[1:], "predict": True}, given={"a": 5}))
    assert guess.submit([1]).off == (1,)
    assert len(guess.stars) == 3


def test_a_near_miss_never_reads_as_the_goal():
    task = {"type": "steer", "controls": {"x": {"from": 0, "to": 2, "step": 0.001}}}
    steering = rule(task | {"goal": "1 <= x <= 1.5", "solution": {"x": 1}}, given={"x": 0})
    [meter] = steering.meters({"x": 0.999}, "goal")
    assert (meter.text, meter.now, meter.met) == (
        "x at least 1 and at most 1.5",
        "0.999 now",
        False,
    )


@pytest.mark.parametrize(
    ("locale", "lines", "result"),
    [
        ("en", ["e^2"], "7.389056"),
        ("en", ["t = e^2 + 2", "1 / t", "ans × 50%"], "0.053253"),
        ("en", ["3 x 4 ="], "12"),
        ("de", ["dot([0,5; 2]; [2; 0,25])"], "1,5"),
    ],
)
def test_scratchpad(locale, lines, result):
    pad = Scratchpad(notation_for(locale))
    assert [pad.work_out(line) for line in lines][-1] == result


def test_the_scratchpad_does_not_know_the_levels_names():
    with pytest.raises(InputError, match="not known"):
        Scratchpad(ENGLISH).work_out("shares")
