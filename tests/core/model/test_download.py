"""Downloading a model, from a mock of the hub on this computer."""

import errno
import hashlib
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.model import transfer
from core.model.download import GPT2, RemoteFile, RemoteModel, download

WEIGHTS = random.Random(0).randbytes(1_500_000)
FILES = {"config.json": b"{}", "model.safetensors": WEIGHTS}
TINY = RemoteModel(
    "tiny",
    "Tiny",
    "owner/tiny",
    "abc",
    tuple(RemoteFile(n, len(body), hashlib.sha256(body).hexdigest()) for n, body in FILES.items()),
)
BREAK_AT = 2 * transfer.CHUNK_BYTES


class Hub(BaseHTTPRequestHandler):
    """Like the real one, it redirects to its store. Each request for weights takes one fault."""

    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        hub.headers.append(self.headers)
        hub.paths.append(self.path)
        if urlsplit(self.path).path == f"/owner/tiny/resolve/abc/{name}":
            return self.reply(302, b"", Location=f"/store/{name}")
        start, fault = int(self.headers["Range"][6:-1]), None
        if name == "model.safetensors":
            hub.starts.append(start)
            fault = hub.faults.pop(0) if hub.faults else None
        if callable(fault):
            return fault(self, start)
        if isinstance(fault, int):
            return self.reply(fault, b"")
        if isinstance(fault, bytes):
            return self.reply(200, fault)
        if fault == "silence":
            hub.silent.set()
            return hub.ending.wait()
        return self.reply(206, FILES[name][start:], cut=BREAK_AT if fault == "break" else None)

    def reply(self, status, body, cut=None, **headers):
        self.send_response(status)
        for key, value in {"Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(key, value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, data_folder):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("HF_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(transfer, "RETRY_PAUSES", (0, 0))
    hub = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    hub.handle_error = lambda *_: None  # A client that cancels breaks the pipe.
    hub.faults, hub.starts, hub.headers, hub.paths = [], [], [], []
    hub.url = f"http://127.0.0.1:{hub.server_port}"
    hub.silent, hub.ending = threading.Event(), threading.Event()
    hub.download = lambda: download(TINY, data_folder, hub.url)
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    yield hub
    hub.ending.set()
    hub.shutdown()
    hub.server_close()


def stored(data_folder):
    paths = [path for path in data_folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.relative_to(data_folder).as_posix(): path.read_bytes() for path in paths}


def is_whole(data_folder):
    return stored(data_folder) == {f"models/tiny/{name}": body for name, body in FILES.items()}


def test_the_model_appears_only_when_it_is_whole(hub, data_folder):
    done = []
    for progress in hub.download():
        assert progress.total == 1_500_002
        assert all(name.endswith(".part") for name in stored(data_folder))
        assert not TINY.folder(data_folder).exists()
        done.append(progress.done)
    assert done == sorted(done) and len(set(done)) > 5 and done[-1] == 1_500_002
    assert is_whole(data_folder) and TINY.is_downloaded(data_folder)


def test_a_model_that_is_here_is_not_fetched_again(hub, data_folder):
    list(hub.download())
    with pytest.raises(StopIteration) as end:
        next(hub.download())
    assert end.value.value == data_folder / "models" / "tiny"
    assert hub.starts == [0]


def test_the_size_is_known_without_the_http_library():
    script = "import sys, core.model.download as d; print(d.GPT2.size // 10**6, *sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert words[0] == "549" and "httpx2" not in words


def test_nothing_is_said_about_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    list(hub.download())
    assert {headers["User-Agent"] for headers in hub.headers} == {"token-tower"}
    assert not any("made-up" in str(headers) for headers in hub.headers)


@pytest.mark.parametrize(
    ("faults", "starts"),
    [
        ([503, 429], [0, 0, 0]),
        (["break", 503, "break", 503], [0, BREAK_AT, BREAK_AT, 2 * BREAK_AT, 2 * BREAK_AT]),
        (["break", WEIGHTS], [0, BREAK_AT]),
        (["silence"], [0, 0]),
    ],
    ids=["busy", "broken", "range ignored", "silent"],
)
def test_a_passing_fault_is_ridden_out(hub, data_folder, monkeypatch, faults, starts):
    if "silence" in faults:
        monkeypatch.setattr(transfer, "SILENCE_SECONDS", 1)
    hub.faults = list(faults)
    list(hub.download())
    assert hub.starts == starts and is_whole(data_folder)


def test_after_a_lost_connection_a_retry_carries_on(hub, data_folder):
    hub.faults = ["break", 503, 503]
    with pytest.raises(InputError, match="connection to Hugging Face failed"):
        list(hub.download())
    assert not TINY.folder(data_folder).exists()
    list(hub.download())
    assert hub.starts[-1] == BREAK_AT and is_whole(data_folder)


def test_a_refusal_is_explained_and_not_repeated(hub):
    hub.faults = [403]
    with pytest.raises(InputError, match=r"refused \(status 403\)"):
        list(hub.download())
    assert hub.starts == [0]


@pytest.mark.parametrize(
    "body", [b"<html>Sign in</html>", WEIGHTS[::-1], WEIGHTS * 2], ids=["page", "damaged", "long"]
)
def test_a_wrong_file_is_thrown_away(hub, data_folder, body):
    hub.faults = [body]
    with pytest.raises(InputError, match=r"not the real model\.safetensors"):
        list(hub.download())
    list(hub.download())
    assert hub.starts == [0, 0] and is_whole(data_folder)


def test_cancelling_works_while_the_server_is_silent(hub, data_folder):
    hub.faults = ["silence"]
    steps = hub.download()
    while not hub.silent.is_set():
        next(steps)
    assert next(steps).done == 2
    steps.close()
    assert stored(data_folder) == {}
    list(hub.download())
    assert is_whole(data_folder)


def test_two_downloads_do_not_write_the_same_files(hub, data_folder):
    first = hub.download()
    next(first)
    with pytest.raises(InputError, match="already being downloaded"):
        next(hub.download())
    list(first)
    assert is_whole(data_folder)


def test_too_little_room_is_found_before_any_contact(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(InputError, match=r"not enough room.*2 MB"):
        list(hub.download())
    assert hub.headers == []


def test_a_disk_that_fills_up_gets_its_room_back(hub, data_folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="not enough room"):
        list(hub.download())
    assert stored(data_folder) == {}


def test_a_folder_that_cannot_be_written_is_explained(hub, data_folder):
    (data_folder / "downloads").touch()
    with pytest.raises(InputError, match="cannot be saved"):
        list(hub.download())


def test_another_model_of_the_same_name_is_left_alone(hub, data_folder):
    TINY.folder(data_folder).mkdir(parents=True)
    (TINY.folder(data_folder) / "config.json").write_bytes(b"mine")
    with pytest.raises(InputError, match="Move or delete it"):
        list(hub.download())
    assert stored(data_folder) == {"models/tiny/config.json": b"mine"}


def end_without_length(handler, start):
    handler.reply(206, WEIGHTS[start : start + 1000], **{"Content-Length": None})


def end_after_last_chunk(handler, start):
    body = b"3e8\r\n" + WEIGHTS[start : start + 1000] + b"\r\n0\r\n\r\n"
    handler.reply(206, body, **{"Content-Length": None, "Transfer-Encoding": "chunked"})


def create_range_fault(first, last):
    """A response that declares and sends only the bytes from `first` to `last`."""
    headers = {"Content-Range": f"bytes {first}-{last}/{len(WEIGHTS)}"}
    return lambda handler, _: handler.reply(206, WEIGHTS[first : last + 1], **headers)


def create_busy_fault(status, retry_after):
    return lambda handler, _: handler.reply(status, b"", **{"Retry-After": retry_after})


@pytest.mark.parametrize(
    ("faults", "starts"),
    [
        ([end_without_length] * 4, [0, 1000, 2000, 3000, 4000]),
        ([end_after_last_chunk], [0, 1000]),
        ([WEIGHTS[:1000], b""], [0, 1000, 1000]),
        ([create_range_fault(0, 999), create_range_fault(500, 1999)], [0, 1000, 2000]),
        ([create_range_fault(500, 999)], [0, 0]),
    ],
    ids=["no length", "chunked", "short 200", "overlapping range", "range with a gap"],
)
def test_a_response_that_ends_early_but_cleanly_is_resumed(hub, data_folder, faults, starts):
    hub.faults = list(faults)
    list(hub.download())
    assert hub.starts == starts and is_whole(data_folder)


@pytest.mark.parametrize(
    ("faults", "message"),
    [([b"", b""], "connection to Hugging Face"), ([b"\n<!DOCTYPE html>" * 999], "sign-in page")],
    ids=["empty responses", "sign-in page"],
)
def test_the_partial_file_survives_a_failed_resume(hub, data_folder, faults, message):
    hub.faults = [end_without_length, *faults]
    with pytest.raises(InputError, match=message):
        list(hub.download())
    assert stored(data_folder)["downloads/tiny/model.safetensors.part"] == WEIGHTS[:1000]
    list(hub.download())
    assert hub.starts[-1] == 1000 and is_whole(data_folder)


@pytest.fixture
def delays(monkeypatch):
    """Records each delay between attempts, and skips it."""
    delays = []

    class RecordingEvent(threading.Event):
        def wait(self, timeout):
            delays.append(timeout)

    fake_threading = SimpleNamespace(Event=RecordingEvent, Thread=threading.Thread)
    monkeypatch.setattr(transfer, "threading", fake_threading)
    return delays


def test_retry_after_is_obeyed(hub, data_folder, delays):
    date = formatdate(time.time() + 200, usegmt=True)
    hub.faults = [create_busy_fault(429, "120"), create_busy_fault(503, date)]
    list(hub.download())
    assert delays == [120, pytest.approx(200, abs=60)] and is_whole(data_folder)


@pytest.mark.parametrize(
    "retry_after", ["301", "9" * 5000, "Fri, 31 Dec 9999 23:59:59 GMT"], ids=len
)
def test_a_long_retry_after_stops_the_download_and_keeps_the_part(hub, delays, retry_after):
    hub.faults = [end_without_length, create_busy_fault(429, retry_after)]
    with pytest.raises(InputError, match="over 5 minutes"):
        list(hub.download())
    assert (hub.starts, delays) == ([0, 1000], [0])
    list(hub.download())
    assert hub.starts[-1] == 1000


def test_cancelling_ends_the_wait_for_retry_after(hub):
    hub.faults = [create_busy_fault(429, "300")]
    threads_before = set(threading.enumerate())
    steps = hub.download()
    while not hub.starts:
        next(steps)
    assert [next(steps).done for _ in range(3)] == [2, 2, 2]
    steps.close()
    for thread in set(threading.enumerate()) - threads_before:
        thread.join(30)
        assert not thread.is_alive()
    assert hub.starts == [0]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" 7 ", 7),
        ("Sun, 06 Nov 1994 08:50:07 GMT", 30),
        ("Sunday, 06-Nov-94 08:50:37 GMT", 60),
        ("Sun Nov  6 08:49:38 1994", 1),
        ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
        *((invalid, 0) for invalid in ("", "-5", "nan", "inf", "²", "soon")),
    ],
)
def test_retry_after_is_measured_on_the_servers_clock(value, expected):
    headers = {"Retry-After": value, "Date": "Sun, 06 Nov 1994 08:49:37 GMT"}
    assert transfer.parse_retry_after(headers) == expected


@given(
    st.text() | st.from_regex(r"\d{1,3} Nov \d{1,25} \d{1,25}:\d\d [-+]\d{1,30}", fullmatch=True)
)
def test_any_retry_after_gives_a_delay(value):
    assert transfer.parse_retry_after({"Retry-After": value}) >= 0


class SocksProxy(StreamRequestHandler):
    """SOCKS5 without authentication. The mock hub's handler serves each tunnel directly."""

    def handle(self):
        _, method_count = self.rfile.read(2)
        self.rfile.read(method_count)
        self.wfile.write(b"\x05\x00")
        request = self.rfile.read(10)
        self.server.targets.append((socket.inet_ntoa(request[4:8]), int.from_bytes(request[8:])))
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        Hub(self.request, self.client_address, self.server.hub)


@pytest.fixture
def socks_proxy(hub, monkeypatch):
    monkeypatch.delenv("no_proxy")
    with ThreadingTCPServer(("127.0.0.1", 0), SocksProxy) as proxy:
        proxy.hub, proxy.targets = hub, []
        proxy.address = f"127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks", "socks4"])
def test_the_http_proxy_is_used_beside_a_socks_all_proxy(
    hub, socks_proxy, data_folder, monkeypatch, scheme
):
    monkeypatch.setenv("all_proxy", f"{scheme}://{socks_proxy.address}")
    monkeypatch.setenv("http_proxy", hub.url.removeprefix("http://"))
    list(hub.download())
    assert is_whole(data_folder) and socks_proxy.targets == []
    assert all(path.startswith(hub.url) for path in hub.paths)  # A proxy gets the absolute URL.


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_alone_is_used(hub, socks_proxy, data_folder, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://{socks_proxy.address}/")
    list(hub.download())
    assert is_whole(data_folder)
    assert socks_proxy.targets == [hub.server_address] * len(hub.paths)


def test_an_unsupported_proxy_is_named_unless_no_proxy_applies(
    hub, socks_proxy, data_folder, monkeypatch
):
    monkeypatch.setenv("all_proxy", f"socks4://name:made-up@{socks_proxy.address}")
    with pytest.raises(InputError, match="all_proxy") as error:
        list(hub.download())
    assert "made-up" not in str(error.value) and hub.paths == []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    list(hub.download())
    assert is_whole(data_folder) and socks_proxy.targets == []


@pytest.mark.parametrize("timeout", ["9" * 30, "1e18"])
def test_hf_endpoint_is_used_and_a_huge_etag_timeout_does_no_harm(hub, data_folder, timeout):
    script = (
        "import pathlib, sys; from core.model.download import *;"
        f"list(download({TINY!r}, pathlib.Path(sys.argv[1])))"
    )
    environment = os.environ | {"HF_ENDPOINT": f"{hub.url}/", "HF_HUB_ETAG_TIMEOUT": timeout}
    subprocess.run([sys.executable, "-c", script, data_folder], env=environment, check=True)
    assert is_whole(data_folder)


def test_offline_mode_makes_no_request(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "true")
    with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
        list(hub.download())
    assert hub.paths == []


@pytest.mark.skipif("TOKEN_TOWER_GPT2" not in os.environ, reason="needs GPT-2's folder")
def test_the_listed_checksums_are_those_of_gpt2():
    for file in GPT2.files:
        with (Path(os.environ["TOKEN_TOWER_GPT2"]) / file.name).open("rb") as real:
            assert hashlib.file_digest(real, "sha256").hexdigest() == file.sha256
