"""The two sides of models.py. Each reads a case from a line, and prints its seconds and answer.

A case prepares whatever is not timed, and returns the function that is. Imports wait until they
are needed, because the two sides run in different Pythons.
"""

import io
import json
import sys
import time
import warnings
from functools import cache, cached_property
from itertools import count
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
STEPS = 10
FIELDS = ("vocabulary", "context", "width", "blocks", "heads", "widening", "bend", "tied")
SHAPES = {  # The rows in a batch, and the config, of the models that the game trains.
    "voice": (12, (888, 96, 64, 3, 4, 2, "relu", False)),
    "text": (8, (512, 48, 64, 2, 4, 4, "relu", True)),
    "sort": (32, (257, 13, 32, 2, 2, 4, "relu", True)),
}


def config_of(name):
    return dict(zip(FIELDS, SHAPES[name][1], strict=True))


def prompt(length):
    return np.random.default_rng(0).integers(300, 5000, int(length)).tolist()


def batches(name):
    rows, (vocabulary, context, *_) = SHAPES[name]
    return np.random.default_rng(0).integers(vocabulary, size=(STEPS, rows, context + 1))


class Ours:
    def __init__(self, folder, threads):
        self.folder, self.threads, self.other_tokens = Path(folder), threads, count(6000)

    @cached_property
    def model(self):
        from core.model.language_model import LanguageModel

        return LanguageModel.load(self.folder)

    def inspect(self, length, logits):
        model, ids = self.model, prompt(length)
        return lambda: int(model.inspect(ids, logits)["logits"].value[-1].argmax())

    def edit(self, length):
        return self._after([*prompt(length)[:-1], next(self.other_tokens)], prompt(length))

    def fresh(self, length):
        return self._after([next(self.other_tokens)], prompt(length))

    def _after(self, before, ids):
        self.model.next_logits(before)
        return lambda: int(self.model.next_logits(ids).value.argmax())

    def generate(self, length):
        from core.model.sampling import Sampling

        self.model.next_logits([next(self.other_tokens)])  # So that the prompt is not cached.
        writing = self.model.generate(prompt(13), Sampling(0, stop=False), most=int(length))
        return lambda: list(writing)[-1].ids

    def train(self, name):
        from threadpoolctl import threadpool_limits

        from core.model.config import Config, random_weights
        from core.model.training import Batch, Learner
        from core.model.transformer import Transformer

        config, data = Config(**config_of(name)), batches(name)
        model = Transformer(config, random_weights(config, 0))
        start = Learner.starting(model.weights)
        # As `train --threads` does: the voice's rows are shared out, and a lesson's products.
        sharing, multiplying = (self.threads, 1) if name == "voice" else (1, self.threads)
        threadpool_limits(multiplying)

        def steps():
            learner = start
            for ids in data:
                batch = Batch(ids[:, :-1], ids[:, 1:], np.ones_like(ids[:, 1:]))
                learner = learner.taught(model.run_with, batch, 1e-3, sharing)

        return steps

    def memory(self, length):
        import resource

        from core.model.insight import chances_by_block

        self.model.predict(prompt(length))
        chances_by_block(self.model, self.model.inspect(prompt(length)))
        unit = 1 if sys.platform == "darwin" else 1024
        return lambda: round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


class Peers:
    def __init__(self, folder, threads):
        import torch

        torch.set_num_threads(threads)
        self.torch, self.folder, self.threads = torch, folder, threads
        self.session = cache(self._session)

    @cached_property
    def model(self):
        from transformers import AutoModelForCausalLM

        return AutoModelForCausalLM.from_pretrained(self.folder)

    @cached_property
    def bridge(self):
        from transformer_lens import TransformerBridge

        return TransformerBridge.boot_transformers(self.folder, device="cpu")

    def lens(self, length):
        bridge, ids = self.bridge, self.torch.tensor([prompt(length)])
        return self.torch.inference_mode()(
            lambda: int(bridge.run_with_cache(ids)[0][0, -1].argmax())
        )

    def _session(self, length):
        """GPT-2 for exactly this many tokens, scoring only the last: ONNX Runtime's best case."""
        import onnxruntime

        torch, model = self.torch, self.model

        class LastLogits(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.model = model

            def forward(self, ids):
                options = {"attention_mask": torch.ones(ids.shape), "use_cache": False}
                return self.model(ids, logits_to_keep=1, **options).logits

        file, options = io.BytesIO(), onnxruntime.SessionOptions()
        example = (torch.tensor([prompt(length)]),)
        torch.onnx.export(LastLogits().eval(), example, file, input_names=["ids"], dynamo=False)
        options.intra_op_num_threads = self.threads
        return onnxruntime.InferenceSession(file.getvalue(), options)

    def onnx(self, length):
        session, inputs = self.session(length), {"ids": np.array([prompt(length)])}
        return lambda: int(session.run(None, inputs)[0].argmax())

    def generate(self, length):
        model, ids = self.model, self.torch.tensor([prompt(13)])
        options = {"max_new_tokens": int(length), "do_sample": False, "pad_token_id": 50256}
        options["attention_mask"] = self.torch.ones_like(ids)
        return self.torch.inference_mode()(lambda: model.generate(ids, **options)[0, 13:].tolist())

    def train(self, name):
        from tools.torch_reference import Model, trainer

        step, data = trainer(Model(**config_of(name)), 1e-3), self.torch.tensor(batches(name))
        step(data[0])  # Adam sets itself up in its first step.

        def steps():
            for ids in data:
                step(ids)

        return steps


def main(name, folder, threads):
    sys.path.insert(0, str(ROOT))
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout, sys.stderr
    side = {"ours": Ours, "peers": Peers}[name](folder, int(threads))
    for line in sys.stdin:
        case, *arguments = line.split()
        timed = getattr(side, case)(*arguments)
        start = time.perf_counter()
        answer = timed()
        seconds = (time.perf_counter() - start) / (STEPS if case == "train" else 1)
        print(json.dumps([seconds, answer]), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
