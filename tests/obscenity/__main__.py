"""`python -m tests.obscenity`: counts the samples that show a listed word or a broken character.

GPT-2 is sampled too if TOKEN_TOWER_GPT2 names its directory. The exit status is 1 if any does.
"""

import argparse
import os
import sys
from pathlib import Path

from core.model.language_model import LanguageModel
from core.model.voice import ALL_FLOORS
from tests.obscenity.campaign import check_gpt2, check_voice


def print_tally(name, tally):
    print(name, dict(tally.counts), *tally.failures, flush=True)
    return len(tally.failures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice-samples", type=int, default=10_000, help="for each stage")
    parser.add_argument("--gpt2-samples", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--transcript", type=Path, help="a file for GPT-2's masked samples")
    args = parser.parse_args()
    failure_count, transcript = 0, []
    for floors_won in range(ALL_FLOORS + 1) if args.voice_samples else ():
        tally = check_voice(floors_won, args.voice_samples, args.seed)
        failure_count += print_tally(f"voice-{floors_won}", tally)
    if args.gpt2_samples and (directory := os.environ.get("TOKEN_TOWER_GPT2")):
        model = LanguageModel.load(Path(directory))
        tally = check_gpt2(model, args.gpt2_samples, args.seed, transcript.append)
        failure_count += print_tally("gpt2", tally)
    if args.transcript:
        args.transcript.write_text("\n".join(map(repr, transcript)), encoding="utf-8")
    return int(failure_count > 0)


if __name__ == "__main__":
    sys.exit(main())
