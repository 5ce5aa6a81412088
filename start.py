#!/usr/bin/env python3
"""Runs Token Tower from this folder, and first installs whatever that needs.

    python start.py [ARGUMENTS]         the game; arguments go to token-tower
    python start.py test [ARGUMENTS]    the tests; arguments go to pytest
    python start.py setup               installs the developers' tools too
    python start.py release             makes this system's downloads in dist/release

It uses only the standard library, and syntax old enough to tell an old Python that it is too old.
"""

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 14)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PROGRAMS = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = PROGRAMS / ("python.exe" if WINDOWS else "python")
# Absent while packages are being installed, so that an interrupted set-up is started afresh.
INTACT = VENV / "intact"
# Each needs the Python packages of those before it. The last two name extras in pyproject.toml.
PURPOSES = ["play", "test", "dev"]

# Each library that Qt expects of a Linux system, with the Debian package that holds it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main(arguments):
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Token Tower needs Python 3.14 or later. This is {sys.version.split()[0]}.")
    job, rest = arguments[:1], arguments[1:]
    if job == ["test"]:
        prepare("test")
        os.chdir(ROOT)
        hand_over([PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=8", *rest])
    elif job == ["setup"]:
        prepare("dev")
    elif job == ["release"]:
        prepare("dev")
        os.chdir(ROOT)
        hand_over([PYTHON, "-m", "tools.release.make", *rest])
    else:
        prepare("play")
        hand_over([PROGRAMS / "token-tower", *arguments])


def hand_over(command):
    command = [str(part) for part in command]
    if WINDOWS:  # Its exec neither waits for the program nor passes on the exit status.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def prepare(purpose):
    """Make the system and .venv fit for one of PURPOSES."""
    if is_ready(purpose):
        return
    with one_at_a_time():
        install_system_packages(missing_system_packages(purpose))
        if not any(is_ready(wider) for wider in PURPOSES[PURPOSES.index(purpose) :]):
            install_python_packages(purpose)
        (VENV / f"ready-to-{purpose}").write_text(requirements())


def is_ready(purpose):
    return is_intact() and holds(VENV / f"ready-to-{purpose}", requirements())


def is_intact():
    return PYTHON.exists() and holds(INTACT, whereabouts())


def holds(stamp, text):
    return stamp.exists() and stamp.read_bytes() == text.encode()


def whereabouts():
    """An environment stops working when its folder moves or its Python is replaced."""
    return ascii((str(ROOT), sys.platform, sys.version_info[:2]))


def requirements():
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = (ROOT / "constraints.txt").read_bytes()
    return hashlib.sha256(repr(project).encode() + pins).hexdigest()


@contextlib.contextmanager
def one_at_a_time():
    """Keep a second start from spoiling a set-up. The lock ends with the process."""
    with (ROOT / ".venv.lock").open("w") as lock:
        try:
            if WINDOWS:
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            sys.exit("Token Tower is being set up in another window. Try again when that is done.")
        yield


def install_python_packages(purpose):
    say("Installing Token Tower's libraries in .venv. This needs the internet, once.")
    running_from_venv = Path(sys.prefix).resolve() == VENV.resolve()
    if not is_intact() and not running_from_venv:
        run([sys.executable, "-m", "venv", "--clear", VENV], "Could not create .venv.")
    for stamp in [INTACT, *VENV.glob("ready-to-*")]:
        stamp.unlink(missing_ok=True)
    project = "." if purpose == "play" else f".[{purpose}]"
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
    run(
        [PYTHON, "-m", "pip", "install", *options, "-c", "constraints.txt", "-e", project],
        "Could not install the libraries: see the lines above. Check the connection and try again.",
    )
    INTACT.write_text(whereabouts())


def missing_system_packages(purpose):
    if sys.platform != "linux":
        return []
    # The tests open no window, so they run on a server without X11.
    libraries = QT_LIBRARIES if purpose == "test" else QT_LIBRARIES | X11_LIBRARIES
    packages = [package for library, package in libraries.items() if not loads(library)]
    if importlib.util.find_spec("ensurepip") is None:
        packages.append(f"python3.{sys.version_info.minor}-venv")
    return packages


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(packages):
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        sys.exit(
            f"Token Tower needs system packages that Debian calls: {names}\n"
            "Install their counterparts with this system's package manager, then try again."
        )
    advice = f"Ask an administrator to run this, then try again:\n  apt-get install {names}"
    say(f"Token Tower needs these system packages: {names}")
    if (os.geteuid() != 0 and not shutil.which("sudo")) or not agrees("Install them now?"):
        sys.exit(advice)
    apt = [*as_root(), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, though the packages may come from another.
    call([*apt, "update"])
    run([*apt, "install", "--yes", "--no-install-recommends", *packages], advice)


def agrees(question):
    """Ask whoever is at the terminal. An unattended run goes ahead."""
    if not sys.stdin.isatty():
        return True
    say(f"{question} [Y/n]")
    return sys.stdin.readline().strip(" ").lower() in ("\n", "y\n", "yes\n")


def as_root():
    if os.geteuid() == 0:
        return []
    return ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]


def run(command, failure):
    if call(command) != 0:
        sys.exit(failure)


def call(command):
    """Run a step of the set-up, leaving standard input and output to the game's commands."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def say(message):
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Token Tower could not be set up in {ROOT}: {error}")
