"""The `token-tower` command. Only the chosen command's module is imported, so each starts fast."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from core.classroom.access import list_teacher_requirements
from core.classroom.settings import (
    find_data_folder,
    is_masking_enabled,
    list_settings_conflicts,
    load_settings,
)
from core.errors import InputError
from core.masking.policy import set_masking_active
from core.model.whereabouts import look_for_models_in, set_chosen_gpt2_directory, share_models_from
from core.progress.preferences import load_preferences
from desktop_app.commands.pin_prompt import verify_pins

COMMANDS = {
    "play": "open the game, or one level",
    "levels": "list the built-in levels",
    "check": "validate and test-play levels",
    "solve": "print a level's worked solution",
    "mark": "mark one answer",
    "predict": "show a model's likeliest next tokens",
    "train": "train a model",
    "studio": "write or edit a level",
    "export": "write worksheets as PDF, or questions for Moodle",
    "selftest": "play every built-in level through the real window",
    "report": "show how a class is doing",
}
# The commands that reveal answers or results, and when. With a teacher's PIN set, they ask for it.
# `report` asks by itself, as its PINs depend on the directories that it reads.
NEEDS_PIN: dict[str, Callable[[argparse.Namespace], object]] = {
    **dict.fromkeys(("solve", "mark", "export"), lambda _: True),
    "check": lambda args: args.paths,  # A fault in an edited copy of a level can quote its answer.
    "selftest": lambda args: args.screenshots,
}
# These show a fault in class.json, and ask for the PIN, in a window: there may be no console.
WINDOWED = ("play", "studio")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    command = next((word for word in words if word in COMMANDS), None)
    if command is None and _only_options(words):
        command, words = "play", ["play", *words]
    elif command and _only_options(before := words[: words.index(command)]):
        words = [command, *before, *words[len(before) + 1 :]]
    args = _parser(command).parse_args(words)
    try:
        if command not in WINDOWED:
            _join_class(str(command), args)
        status = int(args.run(args))
        print(end="", flush=True)
        return status
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _join_class(command: str, args: argparse.Namespace) -> None:
    data_folder = find_data_folder(args.data_dir)
    look_for_models_in(data_folder)
    share_models_from(load_settings(data_folder).models_folder)
    set_chosen_gpt2_directory(load_preferences(data_folder).gpt2_directory)
    set_masking_active(is_masking_enabled(data_folder))
    if command != "report":  # It lists them among its own faults.
        for conflict in list_settings_conflicts(data_folder):
            print(conflict, file=sys.stderr)
    if command in NEEDS_PIN and NEEDS_PIN[command](args):
        verify_pins(command, list_teacher_requirements(data_folder))


def _only_options(words: list[str]) -> bool:
    """Whether these are just options that every command takes, which may come before it."""
    return not words or words[0].split("=")[0] in ("--data-dir", "--json")


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="token-tower",
        description="Learn how a language model works by building one. "
        "With no command, the game opens.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == chosen:
            module = import_module(f"desktop_app.commands.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print the result as JSON")
            command.add_argument("--data-dir", type=Path, help="where learners' work is kept")
            command.set_defaults(run=module.run)
    return parser
