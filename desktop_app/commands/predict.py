"""`token-tower predict`: the ten tokens that a model thinks likeliest to come next."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from core.model.language_model import LanguageModel, has_trailing_space
from core.model.voice import voice

BAR_LENGTH = 30
TRAILING_SPACE_NOTE = (
    "The prompt ends with a space. A word's token includes the space before it, so whole words "
    "cannot come next. Pass --trim to drop the space."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the prompt")
    parser.add_argument(
        "--model",
        type=Path,
        metavar="FOLDER",
        help="a trained model, GPT-2 or DistilGPT-2 (default: the tower's voice)",
    )
    parser.add_argument("--trim", action="store_true", help="drop spaces at the end of TEXT")


def run(args: argparse.Namespace) -> int:
    folder = args.model and args.model.expanduser()
    model = LanguageModel.load(folder, briefly=True) if folder else voice().model
    prompt = args.text.rstrip(" ") if args.trim else args.text
    ids = model.encode(prompt)
    if has_trailing_space(prompt):
        print(TRAILING_SPACE_NOTE, file=sys.stderr)
    guesses = model.predict(ids)
    if args.json:
        top = [asdict(g) | {"token": model.display.decode_candidate(g.id, ids)} for g in guesses]
        print(json.dumps({"token_ids": ids, "top": top}))
        return 0
    print("Tokens:", " ".join(model.display.format_labels(ids)))
    width = max(len(guess.token) for guess in guesses)
    for guess in guesses:
        bar = "█" * round(BAR_LENGTH * guess.probability)
        print(f"{guess.token:<{width}}  {guess.probability:6.1%}  {bar}".rstrip())
    return 0
