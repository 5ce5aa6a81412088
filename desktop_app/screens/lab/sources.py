"""The models that the lab can open."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.classroom.settings import are_downloads_allowed
from core.model.config import Config
from core.model.download import GPT2, MODELS, RemoteModel
from core.model.runs import RUN_FILE
from core.model.voice import VOICE_FOLDER, voice
from core.model.weight_files import WEIGHTS_FILE
from core.model.whereabouts import gpt2_folder, set_chosen_gpt2_directory
from core.play.training_runs import saved_runs
from core.progress.preferences import save_preferences
from core.progress.storage import read_object, write_object
from desktop_app.translation import Translated

if TYPE_CHECKING:
    from desktop_app.window import Window

SETTINGS_FILE = "lab.json"
GPT2_SHAPE = (50_257, 768, 12, 12)  # Vocabulary size, width, block count, head count.
_STORY = "Once there was a cat called Ada. She"
_FACT = "The Eiffel Tower stands in the city of"
_DIGITS = "314159="


def downloads_allowed(window: Window) -> bool:
    """Asked before any download is offered or started."""
    return are_downloads_allowed(window.data_folder)


@dataclass(frozen=True)
class Source:
    title: str
    folder: Path
    prompt: str  # To start with.
    unfiltered: bool = False
    remote: RemoteModel | None = None


class Sources(Translated):
    def __init__(self, window: Window) -> None:
        self._data_folder, self._home = window.data_folder, window.learner.folder
        self._preferences = window.preferences

    def listed(self) -> list[Source]:
        """The voice first, then the downloads, the remembered folder and the player's own."""
        remembered = read_object(self._home / SETTINGS_FILE).get("folder")
        folders = [Path(remembered)] if isinstance(remembered, str) else []
        runs = (run for home in (self._home, self._data_folder) for run, _ in saved_runs(home))
        folders += [run for run in runs if (run / WEIGHTS_FILE).is_file()]
        own = Source(self.tr("The tower's voice"), VOICE_FOLDER / voice().stage, _STORY)
        return [
            own,
            *map(self._published, MODELS.values()),
            *map(self.in_folder, dict.fromkeys(folders)),
        ]

    def in_folder(self, folder: Path) -> Source:
        with suppress(OSError):  # Opening it will say what is wrong.
            if (folder / RUN_FILE).is_file():
                reads_digits = folder.name.startswith(("copy", "reverse", "sort"))
                title = self.tr("Trained: {0}").format(folder.name)
                return Source(title, folder, _DIGITS if reads_digits else "Once")
        return Source(self.tr("Folder: {0}").format(folder.name), folder, _FACT, True)

    def _published(self, model: RemoteModel) -> Source:
        if model is GPT2 and (copy := gpt2_folder()):
            return Source(model.title, copy, _FACT, True)
        return Source(model.title, model.folder(self._data_folder), _FACT, True, model)

    def share_with_levels(self, directory: Path, config: Config) -> None:
        """If the model in `directory` has GPT-2's shape, levels on this computer may use it."""
        shape = (config.vocabulary, config.width, config.blocks, config.heads)
        if shape == GPT2_SHAPE and directory != gpt2_folder():
            self._preferences.gpt2_directory = str(directory.absolute())
            set_chosen_gpt2_directory(self._preferences.gpt2_directory)
            with suppress(OSError):  # The cost is choosing it again after a restart.
                save_preferences(self._data_folder, self._preferences)

    def remember(self, folder: Path) -> None:
        with suppress(OSError):  # The cost is choosing it again.
            write_object(self._home / SETTINGS_FILE, {"folder": str(folder)})
