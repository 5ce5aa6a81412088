"""Named arrays on disk, as safetensors: a format that holds only numbers and cannot run code."""

import json
import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from core.errors import InputError
from core.files import write_whole
from core.ops.node import Array, Index

WEIGHTS_FILE = "model.safetensors"
FORMAT = 1
READERS = 4
ROWS_AT_ONCE = 16  # Few enough to stay in the processor's cache while they are turned over.
_NOTES = "token-tower"
_BFLOAT16_BITS = "<u2"  # numpy has no such type. It is the upper half of a float32.
_NUMBER_TYPES = {"BF16": _BFLOAT16_BITS, "F16": "<f2", "F32": "<f4", "F64": "<f8"}

Choice = Callable[[str], object]
"""Says whether it chooses the array of this name."""


class _Stored(NamedTuple):
    start: int  # In bytes, from the start of the file.
    dtype: str
    shape: Index


def write_tensors(path: Path, arrays: Mapping[str, Array], notes: dict[str, Any]) -> None:
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    content = save(packed, {_NOTES: json.dumps({"format": FORMAT} | notes)})
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"Nothing could be saved in {path.parent}: {error.strerror}.") from error


def read_notes(path: Path) -> dict[str, Any] | None:
    """Check that the file is whole. Returns what was noted in it, or None if it is not ours."""
    try:
        with safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get(_NOTES)
        notes: dict[str, Any] | None = None if text is None else dict(json.loads(text))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    except (SafetensorError, ValueError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    if notes is not None and notes.get("format") != FORMAT:
        raise InputError(f"{path} was saved by a newer Token Tower. Update this one to open it.")
    return notes


def read_model_notes(directory: Path) -> dict[str, Any] | None:
    """The notes in a directory's weight file, or None unless this program saved it."""
    path = directory / WEIGHTS_FILE
    return read_notes(path) if path.is_file() else None


def read_tensors(
    path: Path, wanted: Choice = bool, by_column: Choice = lambda _: False
) -> dict[str, Array]:
    """The wanted arrays, as float32, from a file that `read_notes` has checked.

    They are read side by side into one block of memory, which is far quicker than a block each.
    Those chosen `by_column` have each column's cells next to each other there.
    """
    stored = _stored(path, wanted)
    ends = np.cumsum([0, *(math.prod(tensor.shape) for tensor in stored.values())])
    spaces = np.split(np.empty(ends[-1], np.float32), ends[1:-1])
    arrays = {
        name: space.reshape(tensor.shape, order="F" if by_column(name) else "C")
        for (name, tensor), space in zip(stored.items(), spaces, strict=False)
    }
    with ThreadPoolExecutor(READERS) as readers:
        list(readers.map(partial(_read_into, path), stored.values(), arrays.values()))
    return arrays


def map_tensors(path: Path, wanted: Choice = bool) -> dict[str, Array]:
    """As `read_tensors`, but at once: the numbers stay in the file, which must not change."""
    content = np.memmap(path, mode="r")
    return {
        name: _convert_to_float32(np.ndarray(shape, dtype, content, start))
        for name, (start, dtype, shape) in _stored(path, wanted).items()
    }


def _stored(path: Path, wanted: Choice) -> dict[str, _Stored]:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        body = file.tell()
    entries = {name: e for name, e in header.items() if name != "__metadata__" and wanted(name)}
    if odd := {entry["dtype"] for entry in entries.values()} - _NUMBER_TYPES.keys():
        raise InputError(f"{path} holds {min(odd)} numbers. Save it as float32.")
    return {
        name: _Stored(body + e["data_offsets"][0], _NUMBER_TYPES[e["dtype"]], tuple(e["shape"]))
        for name, e in entries.items()
    }


def _read_into(path: Path, tensor: _Stored, space: Array) -> None:
    with path.open("rb") as file:
        file.seek(tensor.start)
        if space.flags.c_contiguous and space.dtype == tensor.dtype:
            file.readinto(space.data)
            return
        rows = np.atleast_1d(space)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            band = rows[start : start + ROWS_AT_ONCE]
            numbers = np.empty(band.shape, tensor.dtype)
            file.readinto(numbers.data)
            band[:] = _convert_to_float32(numbers)


def _convert_to_float32(numbers: Array) -> Array:
    if numbers.dtype == _BFLOAT16_BITS:
        return np.asarray(numbers.astype(np.uint32) << 16).view(np.float32)
    return numbers.astype(np.float32, copy=False)


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or cut short. Copy or download it again.")
