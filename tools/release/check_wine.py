"""Builds the Windows downloads under Wine, then installs, tests and uninstalls the game there.

Run `python -m tools.release.check_wine WORK_FOLDER` on Debian, with micromamba on the path.
The folder keeps Wine's files and a Windows Python for next time, and receives the screenshots.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tools.release import checking, wine_compatibility
from tools.release.checking import require, run
from tools.release.make import BUILD, pack_windows, release
from tools.release.project import NAME, PROJECT, RELEASES, ROOT, TITLE

PROGRAMS = {
    "wine": "wine",
    "makensis": "nsis",
    "import": "imagemagick",
    wine_compatibility.LINKER: "binutils-mingw-w64-x86-64",
}
PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()
# pip reads markers for the system that it runs on, so Windows' own needs are named here.
BUILD_PACKAGES = ["pyinstaller", "pefile", "pywin32-ctypes", "colorama"]
# Through pipes, because Python under Wine cannot start with its output in a file.
WINE = ["bash", "-o", "pipefail", "-c", ': | wine "$@" 2>&1 | cat', "wine"]
UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\TokenTower"


def main():
    options = parse_options()
    work = options.work.resolve()
    checking.install_programs(checking.SCREEN_PROGRAMS | PROGRAMS)
    python = windows_python(work)
    with checking.virtual_screen():
        start_wine(work, python)
        try:
            if not options.built:
                build(python, work)
            installer = next(RELEASES.glob("*-setup.exe"))
            check_for_one_user(installer, work, options.levels)
            check_for_all_users(installer)
            check_failure_exit_codes(installer, python)
        finally:
            subprocess.run(["wineserver", "--kill"])  # Only this folder's Wine.
    print(f"The Windows downloads passed. Look at the pictures in {work / 'screenshots'}.")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the work folder")
    checking.add_selftest_options(parser)
    parser.add_argument("--built", action="store_true", help="take the installer in dist/release")
    return parser.parse_intermixed_args()


def windows_python(work):
    """A Windows Python with the game's libraries, made again only when those change."""
    folder, pins = work / "python", work / "constraints.txt"
    pinned = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    pinned = pinned.replace("; sys_platform == 'win32'", "")
    packages = [*PROJECT["dependencies"], *BUILD_PACKAGES]
    stamp, wanted = folder / "ready", "\n".join([PYTHON_VERSION, pinned, *packages])
    if stamp.exists() and stamp.read_text() == wanted:
        return folder
    require(shutil.which("micromamba"), "Install micromamba: it fetches the Windows Python.")
    shutil.rmtree(folder, ignore_errors=True)
    work.mkdir(parents=True, exist_ok=True)
    pins.write_text(pinned)
    run(
        *("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--platform", "win-64"),
        *("--channel", "conda-forge", f"python={PYTHON_VERSION}", "icu"),
        env=os.environ | {"CONDA_OVERRIDE_WIN": "10"},
    )
    run(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--no-compile"),
        *("--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--constraint", pins),
        *("--target", folder / "Lib" / "site-packages", *packages),
    )
    wine_compatibility.patch_python(folder)
    stamp.write_text(wanted)
    return folder


def start_wine(work, python):
    os.environ.update(
        WINEPREFIX=str(work / "prefix"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES=wine_compatibility.DLL_OVERRIDES,
        QT_QPA_PLATFORM="windows:darkmode=0",
        LC_ALL="C.UTF-8",
    )
    wine("winecfg", "-v", "win10")
    system = known_folder("windir") / "system32"
    run("wineserver", "--wait", timeout=120)
    wine_compatibility.install_system_libraries(python, system)


def build(python, work):
    places = ["--distpath", on_z(work / "dist"), "--workpath", on_z(work / "build")]
    libraries = {"WINEPATH": on_z(python / "Library" / "bin")}
    wine(python / "python.exe", *BUILD, *places, "build.spec", cwd=ROOT, env=os.environ | libraries)
    release(work / "dist" / NAME, pack_windows, RELEASES)


def check_for_one_user(installer, work, levels):
    folder = known_folder("LOCALAPPDATA") / "Programs" / TITLE
    data = known_folder("APPDATA") / NAME
    screenshots = work / "screenshots"
    for stale in (folder, data, screenshots):
        shutil.rmtree(stale, ignore_errors=True)
    screenshots.mkdir()
    wine(installer, "/S")
    require(
        is_installed("HKCU", "APPDATA") and not is_listed("HKLM"), "Not installed for one user."
    )
    sign_in(folder / f"{TITLE}.exe", screenshots)
    saved = list(data.rglob("*.json"))
    require(saved, f"The new player was not saved in {data}.")
    commands = [*WINE, folder / f"{NAME}.exe"]
    checking.selftest(commands, [*levels, "--screenshots", on_z(screenshots)])
    (folder / "class.json").write_text("{}")
    uninstall(folder, "HKCU")
    require([*folder.iterdir()] == [folder / "class.json"], "Just class.json should be left.")
    require(all(file.exists() for file in saved), "Uninstalling removed players' data.")


def check_for_all_users(installer):
    folder = known_folder("ProgramFiles") / TITLE
    wine(installer, "/S", "/ALLUSERS")
    require(is_installed("HKLM", "ProgramData"), "Not installed for all users.")
    wine(folder / f"{NAME}.exe", "--help")
    uninstall(folder, "HKLM")
    require(not folder.exists(), f"Uninstalling left {folder}.")


def check_failure_exit_codes(installer, python):
    """A silent installation or removal that is incomplete must not exit with 0."""
    directory = known_folder("LOCALAPPDATA") / "Programs" / TITLE
    for blocked_name in ("Licences.txt", f"{NAME}.exe", "_internal/base_library.zip"):
        shutil.rmtree(directory, ignore_errors=True)
        (directory / blocked_name).mkdir(parents=True)
        require_exit_code({2, 32}, installer, "/S")
        require(not is_listed("HKCU"), f"Registered as installed without {blocked_name}.")
    shutil.rmtree(directory)
    wine(installer, "/S")
    uninstaller = [directory / "uninstall.exe", "/S", f"_?={on_z(directory)}"]
    for locked_name in ("_internal/base_library.zip", "Licences.txt", f"{NAME}.exe"):
        with lock_file(python, directory / locked_name):
            require_exit_code({32}, *uninstaller)
            require(is_listed("HKCU"), f"Unregistered although {locked_name} was not removed.")
            require_exit_code({32}, installer, "/S")
        wine(installer, "/S")
    require_exit_code({0}, *uninstaller)
    remaining = [path.name for path in directory.iterdir()]
    require(remaining == ["uninstall.exe"] and not is_listed("HKCU"), f"Not removed: {remaining}.")


def require_exit_code(expected_codes, program, *arguments):
    # NSIS reads a directory argument unquoted, so its words are passed separately.
    words = [word for argument in arguments for word in argument.split(" ")]
    code = subprocess.run([*WINE, program, *words], timeout=600).returncode
    require(code in expected_codes, f"{program.name} exited with {code}, not {expected_codes}.")


@contextlib.contextmanager
def lock_file(python, path):
    """Keep `path` open in a Windows process, which prevents its deletion."""
    script = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = ["wine", python / "python.exe", "-c", script, on_z(path)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        require(process.stdout.readline(), f"Could not open {path}.")
        yield


def sign_in(game, screenshots):
    """Open the windowed program as a pupil would, and type a name."""
    quiet = subprocess.DEVNULL
    with checking.running(["wine", game], stdout=quiet, stderr=quiet) as process:
        deadline = time.monotonic() + checking.LAUNCH_SECONDS
        while not checking.window_is_open():
            require(process.poll() is None and time.monotonic() < deadline, "No window opened.")
            time.sleep(1)
        run("xdotool", "sleep", 3, "mousemove", 700, 120, "click", 1, "sleep", 1)
        run("xdotool", "type", "--delay", 100, "Ada")
        run("import", "-window", "root", screenshots / "first-start.png")
        run("xdotool", "key", "Return", "sleep", 8)
        run("import", "-window", "root", screenshots / "signed-in.png")


def uninstall(folder, hive):
    wine(folder / "uninstall.exe", "/S")
    run("wineserver", "--wait", timeout=120)  # The uninstaller hands over to a copy of itself.
    require(not is_listed(hive), "It is still listed among the installed programs.")


def is_installed(hive, profile):
    menu = known_folder(profile) / "Microsoft" / "Windows" / "Start Menu" / "Programs"
    return is_listed(hive) and (menu / f"{TITLE}.lnk").exists()


def is_listed(hive):
    query = ["wine", "reg", "query", rf"{hive}\{UNINSTALL_KEY}"]
    return subprocess.run(query, capture_output=True).returncode == 0


def known_folder(variable):
    path = subprocess.check_output(["wine", "cmd", "/c", "echo", f"%{variable}%"], text=True)
    return Path(os.environ["WINEPREFIX"], "drive_c", *path.strip().split("\\")[1:])


def wine(*command, **options):
    run(*WINE, *command, **options)


def on_z(path):
    """Wine shows the whole file system as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


if __name__ == "__main__":
    main()
