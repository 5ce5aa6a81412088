"""What goes into the packaged program, and what stays out."""

import re
from pathlib import Path

from tools.release.project import ROOT

# pyqtgraph imports Qt's OpenGL classes by name, even for 2D; the maths font is found by name too.
HIDDEN_MODULES = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets", "ziamath.fonts"]
# Only a data file of each of these packages is used, so PyInstaller's analysis does not find them.
WORD_LIST_FILES = {
    "better_profanity": "profanity_wordlist.txt",
    "glin_profanity": "data/dictionaries/english.json",
}
# Libraries name these as options, but the game never reaches them.
UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "pyqtgraph.jupyter"),
    *("click", "yaml", "tqdm"),
    *("pydantic.mypy", "pydantic.v1", "numpy.f2py", "numpy.testing", "numpy.fft"),
    *("numpy._core._multiarray_tests", "pyqtgraph.flowchart"),
    *("torch", "tensorflow", "jax", "scipy", "pandas", "matplotlib", "PIL", "IPython"),
    *("py", "pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pkg_resources"),
    *("tkinter", "readline", "curses", "sqlite3", "pydoc_data", "rich", "pygments"),
]
_UNUSED_FILE = re.compile(
    r"opengl32sw\.dll"  # Software OpenGL: nothing is drawn with OpenGL.
    r"|/translations/|/plugins/styles/|/icons/peegee/"
    r"|^(api-ms-win-|ucrtbase|icuuc|icudt)"  # Part of Windows 10.
    r"|^pyi_rth_.*multiprocess"  # These slow every launch, and the game starts no Python process.
)
# Every Linux desktop has these, and its own copies match its settings and get security updates.
_DESKTOP_LIBRARY = re.compile(
    r"lib(stdc\+\+|gcc_s|X11|X11-xcb|Xau|Xdmcp|bsd|md|fontconfig|freetype|png16|brotli\w+"
    r"|glib-2\.0|gthread-2\.0|pcre2-8|dbus-1|systemd|cap|gcrypt|gpg-error|lz4"
    r"|z|zstd|lzma|expat|uuid)\.so"
)
# A Python that brings its own OpenSSL needs that version, so only the system's copy is left out.
_SYSTEM_OPENSSL = re.compile(r"(/usr)?/lib(64)?/(.*/)?lib(ssl|crypto)\.so")


def game_modules():
    """Every module of the game: many are imported by name, which PyInstaller cannot follow."""
    files = [file for package in ("core", "desktop_app") for file in (ROOT / package).rglob("*.py")]
    names = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    return sorted(name.removesuffix(".__init__") for name in names if "__main__" not in name)


def trimmed(entries):
    """PyInstaller's (destination, source, kind) entries, less those that are not needed."""
    return [entry for entry in entries if _is_needed(Path(entry[0]).as_posix(), entry[1])]


def _is_needed(destination, source):
    is_system_library = _DESKTOP_LIBRARY.match(destination) or _SYSTEM_OPENSSL.match(source)
    return not (is_system_library or _UNUSED_FILE.search(destination))
