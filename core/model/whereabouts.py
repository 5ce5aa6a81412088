"""Where a downloaded GPT-2 may be. This imports nothing heavy, so that any start-up can use it."""

import os
from itertools import chain
from pathlib import Path

_data_folders: dict[Path, None] = {}
_shared: list[Path] = []
_chosen: list[Path] = []


def share_models_from(folder: Path | None) -> None:
    """A class's folder of models, which may be read-only. It may also be GPT-2's own folder."""
    _shared[:] = [folder / "gpt2", folder] if folder else []


def set_chosen_gpt2_directory(directory: str) -> None:
    """The GPT-2 directory that was opened in the lab on this computer, or "" for none."""
    _chosen[:] = [Path(directory)] if directory else []


def look_for_models_in(data_folder: Path) -> None:
    _data_folders[data_folder] = None


def gpt2_folder() -> Path | None:
    """By precedence: TOKEN_TOWER_GPT2, the class's copy, a download, the one chosen in the lab."""
    from core.model.download import GPT2

    if named := os.environ.get("TOKEN_TOWER_GPT2"):
        return Path(named).expanduser() if Path(named).expanduser().is_dir() else None
    for folder in _shared:
        if all(os.path.lexists(folder / file.name) for file in GPT2.files):
            return folder
    downloads = (GPT2.folder(data) for data in _data_folders if GPT2.is_downloaded(data))
    chosen = filter(os.path.isdir, _chosen)
    return next(chain(downloads, chosen), None)
