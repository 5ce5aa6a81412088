"""The explanation of each fault in the generator describes what the faulty wiring computes."""

import numpy as np
import pytest

from core.model.stories import training_stories
from core.play.circuit.bench import Bench
from core.play.circuit.voice_parts import model, prompt_ids, voice_inputs
from tests.levels.built_in import load_rule

PROMPTS = [" ".join(story.text.split()[: 3 + n]) for n, story in enumerate(training_stories(12))]

each_prompt = pytest.mark.parametrize("prompt", PROMPTS, ids=range(len(PROMPTS)))


def run_fault(task_id, explanation, prompt):
    """Each part's output under the fault whose help contains `explanation`, and the logits."""
    rules = (load_rule("the-broken-generator", task_id, variant) for variant in range(3))
    [rule] = (rule for rule in rules if explanation in rule.planted.help)
    inputs, wiring = voice_inputs(prompt_ids(prompt), 0.5), rule.planted.wiring
    bench = Bench(rule.calculation, inputs, rule.extra)
    run = bench.run(wiring, rule.inputs, rule.kinds, rule.broken)
    assert not run.errors
    outputs = {part.kind: run.values[part_id].value for part_id, part in wiring.parts.items()}
    return outputs, model(inputs["text"]).value


@each_prompt
def test_top_p_on_logits_normalises_them_and_softmax_is_nearly_uniform(prompt):
    outputs, logits = run_fault("crossed", "treated them as chances", prompt)
    scores, is_kept = outputs["divide"], outputs["top_p"] != 0
    assert scores == pytest.approx(logits[-1] / 0.6)
    assert scores.min() < 0 < 1 < scores.max()
    assert outputs["top_p"][is_kept] == pytest.approx(scores[is_kept] / scores[is_kept].sum())
    assert outputs["softmax"].max() < 3 / scores.size


@each_prompt
def test_temperature_over_logits_favours_the_smallest_positive_logit(prompt):
    outputs, logits = run_fault("crossed", "scores just above 0 came out on top", prompt)
    last_row = logits[-1]
    assert last_row[outputs["softmax"].argmax()] == last_row[last_row > 0].min()


@each_prompt
def test_double_softmax_is_nearly_uniform(prompt):
    outputs, _ = run_fault("raving", "Softmax ran twice", prompt)
    assert outputs["softmax"].max() / outputs["softmax"].min() <= np.e + 1e-9


@each_prompt
def test_penultimate_row_predicts_the_token_that_is_already_last(prompt):
    outputs, _ = run_fault("lost-its-place", "a token late", prompt)
    shorter_text = voice_inputs(prompt_ids(prompt)[:-1], 0.5)["text"]
    assert outputs["last"] == pytest.approx(model(shorter_text).value[-1])
