"""`pyinstaller build.spec` makes dist/token-tower, and on macOS dist/Token Tower.app too.

It is one folder, not one file: schools block programs that unpack into a temporary folder.
"""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, CONF["specpath"])
from tools.release.contents import (
    HIDDEN_MODULES,
    UNUSED_MODULES,
    WORD_LIST_FILES,
    game_modules,
    trimmed,
)
from tools.release.icons import write_icons
from tools.release.linux_libraries import require_resolvable_libraries, strip_libraries
from tools.release.notices import notices
from tools.release.project import ICONS, NAME, RELEASE_TOOLS, ROOT, TITLE, VERSION

write_icons(ICONS)
analysis = Analysis(
    [str(RELEASE_TOOLS / "entry.py")],
    pathex=[str(ROOT)],
    hookspath=[str(RELEASE_TOOLS / "hooks")],
    hiddenimports=[*game_modules(), *HIDDEN_MODULES],
    excludes=UNUSED_MODULES,
    datas=[
        (str(ROOT / "levels"), "levels"),
        (str(ROOT / "assets"), "assets"),
        *collect_data_files("ziamath"),
        *collect_data_files("latex2mathml"),
        *copy_metadata("latex2mathml"),
        *(entry for package in WORD_LIST_FILES for entry in copy_metadata(package)),
        *(
            entry
            for package, path in WORD_LIST_FILES.items()
            for entry in collect_data_files(package, includes=[path])
        ),
    ],
)
modules = PYZ(analysis.pure)
binaries = trimmed(analysis.binaries)

licences = Path(CONF["workpath"], "Licences.txt")
licences.write_text(
    notices([name for name, _, _ in analysis.pure], [source for _, source, _ in binaries]),
    encoding="utf-8",
)


def executable(name, **options):
    return EXE(modules, trimmed(analysis.scripts), name=name, exclude_binaries=True, **options)


def windows_executable(name, console):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    details = {
        "ProductName": TITLE,
        "FileDescription": TITLE,
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in details.items()])
    english_unicode = info.VarStruct("Translation", [0x0409, 0x04B0])
    version = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([english_unicode])],
    )
    return executable(name, console=console, version=version, icon=str(ICONS / f"{NAME}.ico"))


if sys.platform == "win32":
    executables = [windows_executable(TITLE, False), windows_executable(NAME, True)]
else:
    executables = [executable(NAME, console=sys.platform != "darwin")]

collected = COLLECT(*executables, binaries, trimmed(analysis.datas), name=NAME)
folder = Path(collected.name)
shutil.copy(licences, folder)

if sys.platform == "linux":
    strip_libraries(folder / "_internal")
    require_resolvable_libraries(folder / "_internal")

if sys.platform == "darwin":
    from PyInstaller.building.osx import BUNDLE

    BUNDLE(
        collected,
        [(licences.name, str(licences), "DATA")],
        name=f"{TITLE}.app",
        icon=str(ICONS / f"{NAME}.icns"),
        version=VERSION,
        bundle_identifier="org.token-tower.game",
        info_plist={"LSApplicationCategoryType": "public.app-category.education"},
    )
