"""How the game is set up at this seat: this login on this computer.

A class may share one data folder, so each seat has its own file, and nobody is greeted as the
pupil who last played across the room.
"""

import platform
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from core.progress.storage import read_object, write_object


@dataclass
class Preferences:
    theme: str = "dark"
    large_text: bool = False
    reduced_motion: bool = False
    last_learner: str = ""
    gpt2_directory: str = ""


def load_preferences(data_folder: Path) -> Preferences:
    """Whatever is missing or damaged takes its default."""
    stored = read_object(_path(data_folder))
    defaults = asdict(Preferences())
    return Preferences(
        **{key: stored[key] for key in defaults if type(stored.get(key)) is type(defaults[key])}
    )


def save_preferences(data_folder: Path, preferences: Preferences) -> None:
    path = _path(data_folder)
    path.parent.mkdir(exist_ok=True)
    write_object(path, asdict(preferences))


def _path(data_folder: Path) -> Path:
    seat = zlib.crc32(ascii((platform.node(), str(Path.home()))).encode())
    return data_folder / "seats" / f"{seat:08x}.json"
