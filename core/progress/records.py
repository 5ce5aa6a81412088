"""The lines of a journal: one JSON object each, so that damage to one never spreads."""

import codecs
import json
from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from core.progress.logical_clock import get_logical_time
from core.progress.storage import FORMAT

Record = dict[str, Any]
_parse = json.JSONDecoder().raw_decode


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def join_lines(records: Iterable[Record]) -> bytes:
    return b"".join(encode(record) + b"\n" for record in records)


def split_lines(content: bytes) -> list[bytes]:
    """The lines of a journal file, also after a text editor has saved it in its own way."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    # A power cut can leave zero bytes in place of a line and of its ending.
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"\n").splitlines()


def read_records(lines: Iterable[bytes]) -> list[Record]:
    """The sound records, oldest first. One that was copied to several files counts once."""
    return merge_records(filter(None, map(decode, lines)))


def read_journal_files(paths: Iterable[Path]) -> list[Record]:
    return read_records(line for path in paths for line in split_lines(path.read_bytes()))


def merge_records(records: Iterable[Record]) -> list[Record]:
    """The distinct records in logical order. One that only reuses an id replaces nothing."""
    first_by_id: dict[str, Record] = {}
    collisions: dict[bytes, Record] = {}
    for record in records:
        first = first_by_id.setdefault(record["id"], record)
        if first is not record and first != record:
            collisions[encode(record)] = record
    return sorted([*first_by_id.values(), *collisions.values()], key=get_logical_time)


def decode(line: bytes) -> Record | None:
    try:
        record, end = _parse(text := line.decode().strip())
    except ValueError, RecursionError:
        return None
    if end < len(text) or not isinstance(record, dict) or record.get("format") != FORMAT:
        return None
    get = record.get
    return record if type(get("id")) is type(get("time")) is type(get("kind")) is str else None


def local_time(time: str) -> datetime | None:
    """A record's time on this computer's clock, unless it is damaged."""
    try:
        return datetime.fromisoformat(time).astimezone()
    except ValueError, OverflowError, OSError:
        return None


def day_of(record: Record) -> date | None:
    moment = local_time(record["time"])
    return moment.date() if moment else None
