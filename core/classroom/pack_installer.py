"""Writes packs into the data directory, so that no installed level is silently lost."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

from core.classroom.pack_versions import DIGEST_LENGTH, find_lost_levels, get_digest, merge_packs
from core.errors import InputError
from core.files import write_whole
from core.level.bundles import zipped
from core.level.faults import LevelError
from core.level.packs import MANIFEST, MAX_ID_LENGTH, Pack, open_pack
from core.progress.storage import new_id

type Resolution = Literal["replace", "keep_both"]


class PackConflictError(InputError):
    """The pack at `path` has the id of `old_pack`, and lacks its levels `lost_titles`."""

    def __init__(self, path: Path, old_pack: Pack, lost_titles: list[str]) -> None:
        titles = ", ".join(f"“{title[:60]}”" for title in lost_titles[:3])
        super().__init__(
            f"“{path.name}” has the same id as the pack “{old_pack.title}”, but lacks or rewrites "
            f"{len(lost_titles)} of its levels: {titles}{', …' if lost_titles[3:] else '.'}"
        )
        self.path, self.old_pack = path, old_pack


class PackInstaller:
    """Installs into `directory`, which the caller has locked. A failed write raises OSError.

    `packs` maps the id of every playable pack to that pack.
    """

    def __init__(self, directory: Path, packs: dict[str, Pack]) -> None:
        self._directory, self._packs = directory, dict(packs)

    def install(self, path: Path, resolution: Resolution | None) -> Pack:
        """Copy a pack into the data directory, as an update or beside the packs that share its id.

        Raises PackConflictError if that is ambiguous and `resolution` is None.
        """
        pack = open_pack(path)
        if not pack.contents.entries:
            raise InputError(f"No level in this pack can be read. {pack.contents.faults[0]}")
        if resolution != "keep_both" and (old_pack := self._find_old_version(pack, resolution)):
            return self._write_pack(replace(pack, id=old_pack.id), pack.portable_files())
        return self._add_pack(pack, pack.portable_files())

    def receive_pack(self, pack_id: str, files: dict[str, bytes], is_latest: bool) -> None:
        """Install the `files` of a pack from a take-home file, and lose no installed level.

        Assignments refer to `pack_id`, so the levels are merged under it. Where a level id is in
        both versions, `files` supplies it if `is_latest`. A different level that this displaces
        is installed as a separate pack.
        """
        with self._stage_pack(files) as new_pack:
            old_pack = self._packs.get(pack_id, new_pack)
            primary, secondary = (new_pack, old_pack) if is_latest else (old_pack, new_pack)
            lost_ids = find_lost_levels(secondary, primary)
            if displaced_ids := [each for each in lost_ids if each in primary.level_data]:
                displaced_files = secondary.extract_levels(displaced_ids)
                if _get_sibling_id(pack_id, get_digest(displaced_files)) not in self._packs:
                    self._add_pack(replace(secondary, listed_files=()), displaced_files)
            merged_files = merge_packs(primary, secondary)
            if old_pack is new_pack or merged_files != old_pack.portable_files():
                self._write_pack(replace(primary, id=pack_id), merged_files)

    def _list_siblings(self, pack_id: str) -> list[Pack]:
        """The pack `pack_id`, and the packs that got another id because that one was in use."""
        pattern = f"{pack_id}|{_get_sibling_id(pack_id, f'[0-9a-f]{{{DIGEST_LENGTH}}}')}"
        return [pack for pack in self._packs.values() if re.fullmatch(pattern, pack.id)]

    def _find_old_version(self, pack: Pack, resolution: Resolution | None) -> Pack | None:
        """The pack that `pack` updates, or None if it is a different pack."""
        related = [
            sibling
            for sibling in self._list_siblings(pack.id)
            if sibling.level_data.keys() & pack.level_data.keys()
        ]
        lost_ids = {sibling.id: find_lost_levels(sibling, pack) for sibling in related}
        if related:
            old_pack = min(related, key=lambda sibling: len(lost_ids[sibling.id]))
        elif pack.id in self._packs and (pack.has_explicit_id or resolution):
            old_pack = self._packs[pack.id]
        else:
            return None
        titles = [old_pack.level_data[each]["title"] for each in find_lost_levels(old_pack, pack)]
        if titles and not resolution:
            raise PackConflictError(pack.path, old_pack, titles)
        return old_pack

    def _add_pack(self, pack: Pack, files: dict[str, bytes]) -> Pack:
        """Write `pack` without replacing another: under a new id, if its own is in use."""
        if pack.id in self._packs:
            used_digests = [sibling.id[-DIGEST_LENGTH:] for sibling in self._list_siblings(pack.id)]
            pack = replace(pack, id=_get_sibling_id(pack.id, get_digest(files, used_digests)))
        return self._write_pack(pack, files)

    def _write_pack(self, pack: Pack, files: dict[str, bytes]) -> Pack:
        """Write `files` with the manifest of `pack`. A pack with that id is replaced atomically."""
        old_pack = self._packs.get(pack.id)
        if old_pack and old_pack.path.parent != self._directory:
            raise InputError(f"The class has this pack already. Replace it in {old_pack.path}.")
        others = [other for other in self._packs.values() if other is not old_pack]
        titles = (pack.title if n == 1 else f"{pack.title} ({n})" for n in count(1))
        title = next(each for each in titles if all(each != other.title for other in others))
        target = self._directory / f"pack-{pack.id}.zip"
        if old_pack and old_pack.path.is_file():
            target = old_pack.path
        elif any(other.path == target for other in others):
            target = target.with_stem(f"{target.stem}-{new_id()[:6]}")
        manifest = replace(pack, title=title).encode_manifest()
        with self._stage_pack(files | {MANIFEST: manifest}) as staged_pack:
            if target.exists():
                write_whole(self._make_trash_path(target), target.read_bytes())
            staged_pack.path.replace(target)
            if old_pack and old_pack.path != target:
                self.move_to_trash(old_pack.path)
        self._packs[pack.id] = open_pack(target)
        return self._packs[pack.id]

    @contextmanager
    def _stage_pack(self, files: dict[str, bytes]) -> Iterator[Pack]:
        """Write `files` to a hidden temporary zip, and verify that it opens as a pack."""
        path = self._directory / f".{new_id()}.zip"
        self._directory.mkdir(exist_ok=True)
        write_whole(path, zipped(files))
        try:
            yield open_pack(path)
        except LevelError as fault:
            raise InputError(f"The pack cannot be installed. {fault.cause}") from fault
        finally:
            path.unlink(missing_ok=True)

    def move_to_trash(self, path: Path) -> None:
        path.rename(self._make_trash_path(path))

    def _make_trash_path(self, path: Path) -> Path:
        directory = self._directory.parent / "removed" / "packs"
        directory.mkdir(parents=True, exist_ok=True)
        return directory / f"{path.stem}-{new_id()[:6]}{path.suffix}"


def _get_sibling_id(pack_id: str, digest: str) -> str:
    return f"{pack_id[: MAX_ID_LENGTH - DIGEST_LENGTH - 1].rstrip('-')}-{digest}"
