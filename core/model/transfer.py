"""Receiving one file from Hugging Face, carrying on after a break in the connection."""

import os
import queue
import re
import threading
import time
from collections.abc import Generator, Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from core.errors import InputError

RETRY_PAUSES = (1.0, 3.0)  # Seconds before each new attempt. Any progress starts the list again.
MAX_RETRY_AFTER_SECONDS = 300  # If the server asks for a longer delay, the download stops.
SILENCE_SECONDS = 20.0  # A connection this quiet counts as lost.
_STEP_SECONDS = 0.05
CHUNK_BYTES = 2**18
_DEFAULT_ENDPOINT = "https://huggingface.co"
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|!--|\?xml|html|head|body|meta|script)", re.IGNORECASE
)


class Address(NamedTuple):
    repository: str
    revision: str
    name: str
    endpoint: str | None

    @property
    def url(self) -> str:
        endpoint = self.endpoint or os.environ.get("HF_ENDPOINT") or _DEFAULT_ENDPOINT
        return f"{endpoint.rstrip('/')}/{self.repository}/resolve/{self.revision}/{self.name}"


class _ServerBusyError(ConnectionError):
    def __init__(self, status: int, retry_after_seconds: float) -> None:
        super().__init__(f"the server is busy, status {status}")
        self.retry_after_seconds = retry_after_seconds


class Transfer:
    """Receives a file on a thread of its own, so that a silent network cannot hold up a cancel.

    That thread never touches the disk, so nobody has to wait for it to end.
    """

    def __init__(self, address: Address, start: int, size: int) -> None:
        self._address = address
        self._received = start
        self._size = size
        self._arrivals: queue.Queue[bytes | InputError | None] = queue.Queue(maxsize=16)
        self._cancelled = threading.Event()

    def chunks(self) -> Generator[bytes]:
        """The rest of the file, with an empty chunk whenever nothing has come for a moment."""
        if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
            raise InputError("Downloads are turned off by the HF_HUB_OFFLINE environment variable.")
        threading.Thread(target=self._receive_with_retries, daemon=True).start()
        try:
            while (arrival := self._next_arrival()) is not None:
                if isinstance(arrival, InputError):
                    raise arrival
                yield arrival
        finally:
            self._cancelled.set()

    def _next_arrival(self) -> bytes | InputError | None:
        try:
            return self._arrivals.get(timeout=_STEP_SECONDS)
        except queue.Empty:
            return b""

    def _hand_over(self, arrival: bytes | InputError | None) -> None:
        while not self._cancelled.is_set():
            with suppress(queue.Full):
                return self._arrivals.put(arrival, timeout=_STEP_SECONDS)
        return None

    def _receive_with_retries(self) -> None:
        pauses = list(RETRY_PAUSES)
        while not self._cancelled.is_set():
            before = self._received
            try:
                self._receive()
                return self._hand_over(None)
            except InputError as refusal:
                return self._hand_over(refusal)
            except Exception as error:
                pauses = list(RETRY_PAUSES) if self._received > before else pauses
                if not pauses:
                    return self._hand_over(self._lost(error))
                retry_after = (
                    error.retry_after_seconds if isinstance(error, _ServerBusyError) else 0
                )
                self._cancelled.wait(max(pauses.pop(0), retry_after))
        return None

    def _receive(self) -> None:
        from core.model.http_client import create_client  # Slow to import.

        headers = {"Range": f"bytes={self._received}-"}
        with (
            create_client(SILENCE_SECONDS) as client,
            client.stream("GET", self._address.url, headers=headers) as reply,
        ):
            self._check_status(reply.status_code, reply.headers)
            offset = self._get_body_offset(reply.status_code, reply.headers)
            for chunk in reply.iter_bytes(CHUNK_BYTES):
                if self._cancelled.is_set():
                    return
                if offset == 0 and _WEB_PAGE.match(chunk):  # It must not pass for a partial file.
                    raise create_wrong_file_error(self._address.name)
                self._hand_over(chunk[self._received - offset :])
                offset += len(chunk)
                self._received = max(self._received, offset)
        if self._received < self._size:
            raise ConnectionError(f"the response ended at byte {offset:,} of {self._size:,}")

    def _get_body_offset(self, status: int, headers: Mapping[str, str]) -> int:
        """The position in the file of the body's first byte. A proxy may ignore `Range`."""
        if status == 206:
            content_range = re.match(r"bytes (\d+)-", headers.get("Content-Range", ""))
            offset = int(content_range[1]) if content_range else self._received
        else:
            offset = 0
        if offset > self._received:
            raise ConnectionError(f"the response starts at byte {offset:,}, not {self._received:,}")
        return offset

    def _check_status(self, status: int, headers: Mapping[str, str]) -> None:
        if status in (408, 429) or status >= 500:
            if (delay := parse_retry_after(headers)) > MAX_RETRY_AFTER_SECONDS:
                raise InputError(
                    f"The server is busy (status {status}) and asks for a wait of over "
                    f"{MAX_RETRY_AFTER_SECONDS // 60} minutes. Try again later: the download will "
                    "carry on where it stopped."
                )
            raise _ServerBusyError(status, delay)
        if status not in (200, 206):
            raise InputError(
                f"The download was refused (status {status}). This network "
                "may block Hugging Face. You can choose a folder that holds the model instead."
            )

    def _lost(self, error: Exception) -> InputError:
        return InputError(
            f"The connection to Hugging Face failed ({str(error) or type(error).__name__}). "
            "Check the network and try again: the download will carry on where it stopped."
        )


def parse_retry_after(headers: Mapping[str, str]) -> float:
    """The delay in seconds that `Retry-After` asks for: 0 if it is absent, invalid or past.

    A date is measured from the response's own `Date`, because the local clock may be wrong.
    """
    value = headers.get("Retry-After", "").strip()
    if value.isascii() and value.isdigit():
        return float(value)
    if (deadline := _parse_http_date(value)) is None:
        return 0
    return max(deadline - (_parse_http_date(headers.get("Date", "")) or time.time()), 0)


def create_wrong_file_error(name: str) -> InputError:
    return InputError(
        f"What arrived is not the real {name}. "
        "A web filter or a sign-in page may be in the way. Try again."
    )


def _parse_http_date(text: str) -> float | None:
    try:
        fields = parsedate_tz(text)
        return None if fields is None else float(mktime_tz(fields))
    except ValueError, OverflowError:
        return None
