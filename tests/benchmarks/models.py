"""GPT-2 and training, as ratios to transformers, TransformerLens, ONNX Runtime and PyTorch.

    python tests/benchmarks/models.py PEERS_PYTHON GPT2_FOLDER [--threads N] [--only WORD]

PEERS_PYTHON has torch, transformers, transformer_lens, onnx and onnxruntime. Each side runs in a
process of its own (see model_sides.py) with the same number of threads. They take turns, their
answers are checked against each other, and their median times are compared.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

SIDES = Path(__file__).with_name("model_sides.py")
PROMPT = "How many days do I have to return the C-40?"
MOST_MEGABYTES = 800
SETTLING_SECONDS = 0.15  # Idle threads spin for a while, and would slow the other side down.

# What is measured, our case, the peer's case, the rounds, and the goal if there is one.
COMPARISONS = [
    *(
        row
        for n in (13, 64, 128)
        for row in [
            (f"inspect {n} tokens / TransformerLens", f"inspect {n} last", f"lens {n}", 5, 2),
            ("  with logits for every token, as it has", f"inspect {n} all", f"lens {n}", 5, None),
        ]
    ),
    ("edit the last of 64 tokens / ONNX Runtime", "edit 64", "onnx 64", 9, 2),
    ("predict from 64 new tokens / ONNX Runtime", "fresh 64", "onnx 64", 9, None),
    ("generate 32 tokens / transformers", "generate 32", "generate 32", 3, 2),
    ("training step, the voice / PyTorch", "train voice", "train voice", 7, 1),
    ("training step, own text / PyTorch", "train text", "train text", 7, 1),
    ("training step, sorting / PyTorch", "train sort", "train sort", 7, 1),
]
PEER_START = """
import sys, torch
from transformers import AutoModelForCausalLM, AutoTokenizer
ids = AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2], return_tensors="pt").input_ids
with torch.inference_mode():
    logits = AutoModelForCausalLM.from_pretrained(sys.argv[1])(ids, logits_to_keep=1).logits
print('{"top": [{"id": %d}]}' % logits[0, -1].argmax(), flush=True)
"""
OUR_START = "from desktop_app.cli import main; main()"


class Side:
    def __init__(self, python, name, args):
        command = [python, SIDES, name, args.gpt2, str(args.threads)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def ask(self, case):
        """The seconds that a case took, and its answer."""
        time.sleep(SETTLING_SECONDS)
        print(case, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.communicate()


def first_prediction(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        line = process.stdout.readline()
        return time.perf_counter() - start, json.loads(line)["top"][0]["id"]


def compare(title, ours, theirs, rounds, goal):
    """Print one row, and return whether it reaches its goal. The first round only warms up."""
    pairs = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    assert all(a[1] == b[1] for a, b in pairs), f"{title}: the answers differ"
    mine, peer = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    met = goal is None or peer / mine >= goal
    verdict = f"goal {goal}: {'met' if met else 'MISSED'}" if goal else ""
    print(f"{title:<44}{mine * 1e3:8.1f}{peer * 1e3:9.1f}{peer / mine:7.2f}  {verdict}", flush=True)
    return met


def compare_starts(args):
    ours = [
        sys.executable,
        "-u",
        "-c",
        OUR_START,
        "predict",
        PROMPT,
        "--json",
        "--model",
        args.gpt2,
    ]
    theirs = [args.peers, "-c", PEER_START, args.gpt2, PROMPT]
    title = "start to first prediction / transformers"
    return compare(title, lambda: first_prediction(ours), lambda: first_prediction(theirs), 3, 6)


def compare_cases(args):
    ours, peers = Side(sys.executable, "ours", args), Side(args.peers, "peers", args)
    results, wanted = [], False
    for title, mine, theirs, *rest in COMPARISONS:
        wanted = wanted if title.startswith(" ") else args.only in title
        if wanted:
            sides = lambda case=mine: ours.ask(case), lambda case=theirs: peers.ask(case)
            results.append(compare(title, *sides, *rest))
    ours.close()
    peers.close()
    return all(results)


def check_memory(args):
    ours = Side(sys.executable, "ours", args)
    _, megabytes = ours.ask("memory 128")
    ours.close()
    verdict = "met" if megabytes < MOST_MEGABYTES else "MISSED"
    print(f"peak memory, 128 tokens inspected: {megabytes} MB  goal {MOST_MEGABYTES}: {verdict}")
    return megabytes < MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peers", help="a Python that has the peers")
    parser.add_argument("gpt2", help="GPT-2's folder")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help="run only the rows with this word")
    args = parser.parse_args()
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(args.threads)
    if sys.platform == "linux":  # So that no thread of either side's own making gets a spare core.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    print(f"{f'{args.threads} thread(s) each':<44}{'ours ms':>8}{'peer ms':>9}{'ratio':>7}")
    results = [
        args.only not in "start" or compare_starts(args),
        compare_cases(args),
        args.only not in "memory" or check_memory(args),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
