"""Supplies what Python 3.14 and Qt 6.12 need and Wine 8 lacks. None of it is in the downloads."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.release.checking import run

LINKER = "x86_64-w64-mingw32-ld"
OBJDUMP = "x86_64-w64-mingw32-objdump"
# numpy needs Microsoft's C runtime. The empty entries keep Wine out of the host desktop's menus.
DLL_OVERRIDES = "ucrtbase=n,b;mscms=n;mscoree,mshtml,winemenubuilder.exe="


def patch_python(python_directory):
    """Remove the two parts of the standard library that call functions which Wine 8 lacks."""
    (python_directory / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    site_packages = python_directory / "Lib" / "site-packages"
    (site_packages / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")


def install_system_libraries(python_directory, system_directory):
    """Put the C runtime, ICU and three forwarding libraries in Wine's system32."""
    qt_directory = python_directory / "Lib" / "site-packages" / "PySide6"
    conda_libraries = python_directory / "Library" / "bin"
    icu_version = next(conda_libraries.glob("icuuc?*.dll")).stem.removeprefix("icuuc")
    for path in (
        python_directory / "ucrtbase.dll",
        conda_libraries / f"icuuc{icu_version}.dll",
        conda_libraries / f"icudt{icu_version}.dll",
    ):
        shutil.copy(path, system_directory)
    icu_imports = list_imports(qt_directory / "Qt6Core.dll", "icuuc.dll")
    colour_imports = list_imports(qt_directory / "plugins/platforms/qwindows.dll", "mscms.dll")
    forwards_by_library = {
        # Rust extension modules, such as pydantic's, read random bytes from ProcessPrng.
        "bcryptprimitives": {"ProcessPrng": "advapi32.SystemFunction036"},
        # Windows' own ICU exports its functions without a version suffix.
        "icuuc": {name: f"icuuc{icu_version}.{name}_{icu_version}" for name in icu_imports},
        # One of Wine's colour profile functions aborts. These return 0, meaning no profile.
        "mscms": dict.fromkeys(colour_imports, "kernel32.IsDebuggerPresent"),
    }
    for name, forwards in forwards_by_library.items():
        link_forwarding_library(system_directory / f"{name}.dll", forwards)


def list_imports(binary_path, library_name):
    """The names of the functions that the binary imports from `library_name`."""
    headers = subprocess.check_output([OBJDUMP, "--private-headers", binary_path], text=True)
    table = re.search(rf"(?is)DLL Name: {re.escape(library_name)}\n.*?\n(.*?)\n\n", headers)
    return [line.split()[-1] for line in table[1].splitlines()]


def link_forwarding_library(output_path, forwards):
    """Link a DLL with no code. `forwards` maps each export to a LIBRARY.FUNCTION target."""
    exports = "".join(f"    {name} = {target}\n" for name, target in forwards.items())
    with tempfile.TemporaryDirectory() as directory:
        definition = Path(directory, "exports.def")
        definition.write_text(f"LIBRARY {output_path.stem}\nEXPORTS\n{exports}")
        run(LINKER, "--shared", "--entry=0", definition, "-o", output_path)
