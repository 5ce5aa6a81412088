"""Compares and merges packs that have the same id."""

import hashlib
from collections.abc import Collection
from typing import Any

from core.level.packs import MANIFEST, Pack

DIGEST_LENGTH = 6


def find_lost_levels(old_pack: Pack, new_pack: Pack) -> list[str]:
    """The ids of the levels in `old_pack` of which `new_pack` has no version."""
    new_levels = new_pack.level_data
    return [
        level_id
        for level_id, old_level in old_pack.level_data.items()
        if level_id not in new_levels or not _is_same_level(old_level, new_levels[level_id])
    ]


def merge_packs(primary_pack: Pack, secondary_pack: Pack) -> dict[str, bytes]:
    """The files of `primary_pack`, plus the levels whose ids only `secondary_pack` has."""
    files = primary_pack.portable_files()
    level_ids = [each for each in secondary_pack.level_data if each not in primary_pack.level_data]
    extra_files = secondary_pack.extract_levels(level_ids)
    used_names = {name.casefold(): content for name, content in files.items()}
    if any(used_names.get(name.casefold(), data) != data for name, data in extra_files.items()):
        directory = get_digest(extra_files)
        extra_files = {f"{directory}/{name}": content for name, content in extra_files.items()}
    return files | extra_files


def get_digest(files: dict[str, bytes], used_digests: Collection[str] = ()) -> str:
    """A short hexadecimal digest of the content of `files` that is not in `used_digests`."""
    digest = hashlib.sha256(b"".join(files[name] for name in sorted(files) if name != MANIFEST))
    while (prefix := digest.hexdigest()[:DIGEST_LENGTH]) in used_digests:
        digest.update(b"\0")
    return prefix


def _is_same_level(old_level: dict[str, Any], new_level: dict[str, Any]) -> bool:
    """Unrelated packs reuse ids and titles such as "Level 1", so half of the keys must match."""
    keys = (old_level.keys() | new_level.keys()) - {"format", "id"}
    match_count = sum(old_level.get(key) == new_level.get(key) for key in keys)
    return old_level["title"] == new_level["title"] and 2 * match_count >= len(keys)
