"""Where learners' data lives, and how small files there are read and replaced."""

import json
import os
from pathlib import Path
from typing import Any

from platformdirs import site_config_path, user_data_path

from core.files import write_whole

FORMAT = 1


def choose_data_folder(option: Path | None = None, class_folder: Path | None = None) -> Path:
    """`--data-dir`, else TOKEN_TOWER_DATA, else the class's folder, else the platform's."""
    named = option or os.environ.get("TOKEN_TOWER_DATA") or class_folder
    return Path(named).expanduser().absolute() if named else get_default_data_directory()


def get_default_data_directory() -> Path:
    # The roaming folder is the one that follows a pupil from one Windows computer to the next.
    return user_data_path("token-tower", appauthor=False, roaming=True)


def get_trash_directory(data_folder: Path) -> Path:
    """Deleted and merged learners are kept here, laid out as in a data directory."""
    return data_folder / "removed"


def get_system_config_directory() -> Path:
    return site_config_path("token-tower", appauthor=False)


def make_data_folder(data_folder: Path) -> str:
    """Make the data folder if need be, and return why that failed, or nothing."""
    try:
        data_folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return error.strerror or str(error)
    return ""


def new_id() -> str:
    """64 random bits: no two seats will ever draw the same."""
    return os.urandom(8).hex()


def read_object(path: Path) -> dict[str, Any]:
    """The JSON object in a file, or an empty one if the file is missing or damaged."""
    try:
        value = json.loads(path.read_bytes())
    except OSError, ValueError, RecursionError:
        return {}
    return value if isinstance(value, dict) else {}


def encode_object(fields: dict[str, Any]) -> bytes:
    return json.dumps({"format": FORMAT} | fields, indent=2).encode() + b"\n"


def write_object(path: Path, fields: dict[str, Any]) -> None:
    write_whole(path, encode_object(fields))
