"""One text file with the licence of everything that is in the packaged program."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from tools.release.contents import WORD_LIST_FILES
from tools.release.project import NAME, RELEASE_TOOLS, ROOT

_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_KEPT_HERE = RELEASE_TOOLS / "licences"


def notices(modules, binaries):
    """The text, for these module names and these paths of shared libraries."""
    assets = [file for file in (ROOT / "assets").rglob("*") if _LICENCE_NAME.search(file.name)]
    sections = [
        *(_package_section(package) for package in _packages(modules)),
        (f"Python {platform.python_version()}", _read(_python_licence())),
        *((file.name, _read(file)) for file in sorted(assets)),
        *((name, _read(Path("/usr/share/doc", name, "copyright"))) for name in _debs(binaries)),
        *((file.stem, _read(file)) for file in sorted(_KEPT_HERE.glob("*-*.txt"))),
    ]
    rule = "=" * 79
    body = "".join(f"\n\n{rule}\n{title}\n{rule}\n\n{text}" for title, text in sections)
    return _read(_KEPT_HERE / "NOTICE.txt") + body


def _packages(modules):
    owners = metadata.packages_distributions()
    modules = [*modules, *WORD_LIST_FILES]
    names = {name for module in modules for name in owners.get(module.split(".")[0], [])}
    # PyInstaller's loader is in every executable.
    return [metadata.distribution(name) for name in sorted((names | {"pyinstaller"}) - {NAME})]


def _package_section(package):
    stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    files = [
        file
        for file in package.files
        if file.parts[0].endswith(".dist-info") and _LICENCE_NAME.search(str(file))
    ]
    text = "\n\n".join(_read(file.locate()) for file in files) or stated
    if not text:
        sys.exit(f"{package.name} states no licence, so it cannot be packaged.")
    return f"{package.name} {package.version}", text


def _python_licence():
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    return next(file for folder in folders for file in Path(folder).glob("LICENSE*.txt"))


def _debs(binaries):
    """The Debian packages that these libraries were taken from."""
    patterns = [f"*/{Path(path).name}" for path in binaries if re.match("(/usr)?/lib/", path)]
    if not patterns:
        return []
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu, where the system libraries' licences can be found.")
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    return sorted({line.split(":")[0] for line in found.stdout.splitlines()})


def _read(file):
    return file.read_text(encoding="utf-8", errors="replace")
