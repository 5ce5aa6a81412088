"""Pictures in a pack's text. The bytes come from the pack, so Qt never opens a path itself."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Literal

from core.errors import InputError
from core.level.illustrations import Illustration
from core.level.packs import picture_for_file

_MOST_PIXELS = 25_000_000
_LARGEST_SHOWN = 420, 260
_JPEG_QUALITY = 90


class PackPictures:
    """`Illustrations` that are each read once. Make a new one to look again."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._made: dict[str, Illustration | None] = {}

    def __call__(self, address: str) -> Illustration | None:
        if address not in self._made:
            try:
                content = self._read(address)
            except InputError:
                content = None
            self._made[address] = _fitted(content) if content else None
        return self._made[address]


def pictures_for_file(level_file: Path, packs: Collection[Path]) -> PackPictures:
    return PackPictures(partial(picture_for_file, level_file, packs))


def _fitted(content: bytes) -> Illustration | None:
    """Small enough for a page, and written afresh, which drops a camera's record of the place."""
    # Only now, so that a Moodle export without pictures needs no Qt.
    from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
    from PySide6.QtGui import QImageReader

    kind: Literal["png", "jpeg"] = "png" if content.startswith(b"\x89PNG") else "jpeg"
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer, kind.encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    if reader.size().width() * reader.size().height() > _MOST_PIXELS:
        return None
    if (image := reader.read()).isNull():
        return None
    keep = Qt.AspectRatioMode.KeepAspectRatio
    shown = image.size().scaled(image.size().boundedTo(QSize(*_LARGEST_SHOWN)), keep)
    if image.width() > 2 * shown.width():  # Twice the size stays sharp on a dense screen.
        image = image.scaled(shown * 2, keep, Qt.TransformationMode.SmoothTransformation)
    fitted = QBuffer()
    image.save(fitted, kind, _JPEG_QUALITY if kind == "jpeg" else -1)  # type: ignore[call-overload]
    return Illustration(bytes(fitted.data().data()), kind, shown.width())
