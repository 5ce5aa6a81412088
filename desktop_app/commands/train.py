"""`token-tower train`: one of the lessons, or every stage of the tower's voice."""

import argparse
import json
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from core.classroom.settings import find_data_folder
from core.errors import InputError
from core.model.lesson import LESSONS, LONGEST_TEXT, Settings, usual_settings
from core.model.run_storage import get_file_versions, save_staged
from core.model.runs import RUN_FILES, Snapshot, reopen_run, save_run, train
from core.model.voice import SCORES_FILE
from core.model.voice_training import ALL_STEPS, RECIPES, train_voice
from core.play.training_runs import new_run_folder
from desktop_app.commands.steps import finish

BAR_LENGTH = 25
_VOICE_FILES = (*RECIPES, SCORES_FILE)
_SETTINGS = {
    "rate": (float, "the learning rate"),
    "size": (int, "hidden neurons, or a transformer's width"),
    "examples": (int, "how many examples it may learn from"),
    "skew": (float, "the share of red apples in `skewed`, or of adults in `speakers`"),
    "steps": (int, "how many steps to take"),
    "seed": (int, "the same seed gives the same run"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = (*LESSONS, "voice")
    parser.add_argument("task", metavar="TASK", choices=tasks, help=", ".join(tasks))
    for name, (kind, meaning) in _SETTINGS.items():
        parser.add_argument(f"--{name}", type=kind, help=meaning)
    parser.add_argument("--text", type=Path, metavar="FILE", help="what `text` learns from")
    parser.add_argument("--from-voice", action="store_true", help="`text` starts as the voice")
    parser.add_argument("--resume", type=Path, metavar="FOLDER", help="go on with a saved run")
    parser.add_argument(
        "--threads", type=int, choices=range(1, 5), default=1, help="cores to use (default: 1)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="a folder with no run in it (default: a new one)"
    )


def run(args: argparse.Namespace) -> int:
    folder = args.out or args.resume or _new_folder(args)
    # The voice's batches are large enough to share out by rows. A lesson shares out its products.
    with threadpool_limits(1 if args.task == "voice" else args.threads):
        folder, report, lines = (_voice if args.task == "voice" else _lesson)(args, folder)
    lines.append(f"Saved in {folder}")
    print(json.dumps(report | {"folder": str(folder)}) if args.json else "\n".join(lines))
    return 0


def _voice(args: argparse.Namespace, folder: Path) -> tuple[Path, dict[str, Any], list[str]]:
    _allow_only(args, (), "The voice has its own recipe")
    _check_output_directory(folder, _VOICE_FILES)
    report: dict[str, Any] = {}

    def write_voice(staging: Path) -> None:
        work = train_voice(staging, threads=args.threads)
        report.update(_with_bar(work, lambda now: (now[1] / ALL_STEPS, now[0])))

    folder = save_staged(write_voice, folder, _VOICE_FILES, {})
    lines = [
        f"{name:<13} unseen loss {scores['unseen_loss']:.3f}, recall {scores['recall']:.1%}"
        for name, scores in report["stages"].items()
    ]
    return folder, report, lines


def _lesson(args: argparse.Namespace, folder: Path) -> tuple[Path, dict[str, Any], list[str]]:
    start = _reopened(args) if args.resume else _settings(args)
    if args.resume and folder.is_dir() and folder.samefile(args.resume):
        replaces = get_file_versions(folder, RUN_FILES)
    else:
        replaces = {}
        _check_output_directory(folder, RUN_FILES)
    end = _with_bar(train(start), _progress)
    folder = save_run(end, folder, replaces)
    last, samples = end.latest, end.picture.samples
    report = last._asdict() | {"samples": [sample._asdict() for sample in samples]}
    lines = [
        f"Seen examples:   loss {last.seen_loss:.3f}, {last.seen_accuracy:.1%} right",
        f"Unseen examples: loss {last.unseen_loss:.3f}, {last.unseen_accuracy:.1%} right",
        *(f"  {name}: {share:.1%} right" for name, share in end.picture.groups.items()),
        *(f"  {sample.prompt}{sample.written}" for sample in samples),
    ]
    return folder, report, lines


def _check_output_directory(directory: Path, names: tuple[str, ...]) -> None:
    """Refuse before training starts, so that no time is spent on a run that cannot go there."""
    if existing := get_file_versions(directory, names):
        raise InputError(
            f"{directory} already holds a run or a model ({min(existing)}), which is kept. "
            "Choose another --out, or delete that one first."
        )
    if directory.exists(follow_symlinks=False) and not directory.is_dir():
        raise InputError(f"{directory} is not a folder. Choose another --out.")


def _progress(now: Snapshot) -> tuple[float, str]:
    return now.step / now.settings.steps, f"unseen loss {now.latest.unseen_loss:.3f}"


def _settings(args: argparse.Namespace) -> Settings:
    own = {"text": ("text", "from_voice"), "skewed": ("examples", "skew")}
    own["speakers"] = own["skewed"]
    allowed = ("rate", "size", "steps", "seed", *own.get(args.task, ("examples",)))
    _allow_only(args, allowed, f"This is the {args.task} lesson")
    given = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if args.task == "text":
        given |= {"text": _read_text(args.text), "from_voice": args.from_voice}
    return usual_settings(args.task, **given)


def _reopened(args: argparse.Namespace) -> Snapshot:
    _allow_only(args, ("resume", "steps", "rate"), "A saved run keeps its model and examples")
    saved = reopen_run(args.resume)
    if saved.settings.lesson != args.task:
        raise InputError(f"{args.resume} holds a run of {saved.settings.lesson}, not {args.task}.")
    left = saved.settings.steps - saved.step or usual_settings(args.task).steps
    return saved.extended(left if args.steps is None else args.steps, args.rate)


def _allow_only(args: argparse.Namespace, allowed: tuple[str, ...], reason: str) -> None:
    for name in (*_SETTINGS, "text", "from_voice", "resume"):
        value = getattr(args, name)
        if name not in allowed and value is not None and value is not False:
            raise InputError(f"{reason}, so --{name.replace('_', '-')} does not apply.")


def _read_text(path: Path | None) -> str:
    if path is None:
        raise InputError("Say which file to learn from, with --text FILE.")
    try:
        with path.open("rb") as file:
            data = file.read(4 * LONGEST_TEXT + 8)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > 4 * LONGEST_TEXT + 4:  # No character takes more than four bytes.
        raise InputError(f"{path} is over the limit of {LONGEST_TEXT:,} characters.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not plain text in UTF-8 or UTF-16. Save it as UTF-8 text.")
    return text


def _new_folder(args: argparse.Namespace) -> Path:
    return new_run_folder(find_data_folder(args.data_dir), args.task)


def _with_bar[Step, Result](
    work: Generator[Step, None, Result], describe: Callable[[Step], tuple[float, str]]
) -> Result:
    """Run to the end, with a progress bar that is redrawn at each whole per cent."""
    shown = -1

    def draw(step: Step) -> None:
        nonlocal shown
        share, note = describe(step)
        if (percent := int(100 * share)) > shown:
            bar, shown = "█" * int(BAR_LENGTH * share), percent
            print(f"\r{bar:·<{BAR_LENGTH}} {percent:3}%  {note:<20}", end="", file=sys.stderr)

    try:
        return finish(work, draw)
    finally:
        if shown >= 0:
            print(file=sys.stderr)
