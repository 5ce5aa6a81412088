"""The packs that can be played here, and the level that any key in a journal stands for."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from core.classroom.pack_installer import PackInstaller, Resolution
from core.errors import InputError
from core.files import lock_for_update, writing_to
from core.level.catalog import Catalog, Entry
from core.level.packs import MANIFEST, Pack, is_pack, open_pack, pack_id_in
from core.sync_conflicts import find_originals, has_conflict_marker

if TYPE_CHECKING:
    from core.level.format import Level


@dataclass(frozen=True)
class Located:
    entry: Entry
    pack: Pack | None = None

    def load(self) -> Level:
        from core.level.loading import load_level

        return self.pack.load(self.entry) if self.pack else load_level(self.entry.path)


class Shelf:
    """Reads nothing until it is asked, and then once per change. Make a new one to look again."""

    def __init__(self, catalog: Catalog, data_folder: Path, folders: tuple[Path, ...] = ()) -> None:
        self.catalog = catalog
        self.faults: list[str] = []
        self._installed, self._folders = data_folder / "packs", folders

    @cached_property
    def packs(self) -> dict[str, Pack]:
        """By id. The class's own come first, so that nothing installed can stand in for one."""
        packs: dict[str, Pack] = {}
        for folder in (*self._folders, self._installed):
            paths = self._candidates(folder)
            copy_names = find_originals(path.name for path in paths)
            # An original precedes its copies, so that it wins if their ids are equal.
            for path in sorted(paths, key=lambda path: len(copy_names.get(path.name, ()))):
                if path.name in copy_names and has_conflict_marker(path.name):
                    original_name = copy_names[path.name][-1]
                    self.faults.append(f"{path}: left out, as a conflict copy of {original_name}.")
                    continue
                try:
                    pack = open_pack(path)
                except InputError as fault:
                    self.faults.append(str(fault))
                    continue
                if (first := packs.setdefault(pack.id, pack)) is not pack:
                    self.faults.append(
                        f"{path}: left out, as it has the id of {first.path}. "
                        f'Delete it, or give it another "id" in its {MANIFEST}.'
                    )
        return packs

    @property
    def may_hold_packs(self) -> bool:
        return bool(self._folders) or os.path.lexists(self._installed)

    def all_faults(self) -> list[str]:
        """Reads every level of every pack."""
        inside = [str(fault) for pack in self.packs.values() for fault in pack.contents.faults]
        return self.faults + inside

    def find(self, key: str) -> Located | None:
        if entry := self.catalog.find(key):
            return Located(entry)
        pack = self.packs.get(pack_id) if (pack_id := pack_id_in(key)) else None
        entry = pack.contents.entries.get(key) if pack else None
        return Located(entry, pack) if entry else None

    def title(self, key: str) -> str:
        found = self.find(key)
        return found.entry.title if found else key

    def install(self, path: Path, resolution: Resolution | None = None) -> Pack:
        """See `PackInstaller.install`."""
        with self._open_installer() as installer:
            return installer.install(path, resolution)

    def receive_pack(self, pack_id: str, files: dict[str, bytes], is_latest: bool) -> None:
        """See `PackInstaller.receive_pack`."""
        with self._open_installer() as installer:
            installer.receive_pack(pack_id, files, is_latest)

    def is_installed(self, pack: Pack) -> bool:
        return pack.path.parent == self._installed

    def uninstall(self, pack: Pack) -> None:
        with self._open_installer() as installer:
            installer.move_to_trash(pack.path)

    @contextmanager
    def _open_installer(self) -> Iterator[PackInstaller]:
        """The directories are scanned again, since another process may have changed them."""
        try:
            with writing_to(self._installed), lock_for_update(self._installed):
                current_packs = Shelf(self.catalog, self._installed.parent, self._folders).packs
                yield PackInstaller(self._installed, current_packs)
        finally:
            vars(self).pop("packs", None)
            self.faults = []

    def _candidates(self, folder: Path) -> list[Path]:
        """The zips and folders in a pack folder; or itself, if it holds levels and is a pack."""
        try:
            paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
            if is_pack(folder):
                return [folder]
            packs = [p for p in paths if p.suffix.lower() == ".zip" or p.is_dir()]
            is_loose = any(path.suffix.lower() == ".json" for path in paths)
            return [folder, *(p for p in packs if p.is_file())] if is_loose else packs
        except OSError as error:
            if folder != self._installed:
                self.faults.append(f"{folder}: The pack folder cannot be read ({error.strerror}).")
            return []
