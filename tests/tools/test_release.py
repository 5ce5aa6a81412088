import configparser
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from PySide6.QtGui import QImageReader

from tools.release import make
from tools.release.contents import UNUSED_MODULES, game_modules, trimmed
from tools.release.icons import write_icons
from tools.release.linux_libraries import require_resolvable_libraries
from tools.release.notices import notices
from tools.release.project import RELEASE_TOOLS, ROOT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about the Linux download")


@pytest.fixture
def program(tmp_path):
    folder = tmp_path / "token-tower"
    folder.mkdir()
    (folder / "token-tower").write_bytes(os.urandom(20_000))
    (folder / "token-tower").chmod(0o700)
    return folder


def test_the_game_needs_none_of_the_modules_that_are_left_out():
    modules = game_modules()
    assert {"core", "desktop_app.commands.play", "desktop_app.screens.tower"} <= set(modules)
    script = f"""
import importlib, sys
sys.modules.update(dict.fromkeys({UNUSED_MODULES}))
for name in {modules}:
    importlib.import_module(name)
import filelock, httpx2, ziamath
ziamath.Latex("x^2").svg()
from core.model.http_client import create_client
create_client(1)
httpx2.HTTPTransport(proxy="socks5://127.0.0.1:1")  # Imports SOCKS support, and does not connect.
filelock.FileLock("unused")
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=120)


@pytest.mark.parametrize(("suffix", "sizes"), [("ico", [16, 24, 32, 48, 64, 256]), ("icns", [512])])
def test_the_icons_show_the_tower_at_each_size(qapp, tmp_path, suffix, sizes):
    write_icons(tmp_path)
    reader = QImageReader(str(tmp_path / f"token-tower.{suffix}"))
    for number, size in enumerate(sizes):
        reader.jumpToImage(number)
        image = reader.read()
        assert image.width() == size
        assert image.pixelColor(size // 2, size * 38 // 64).name() == "#5cc8ff"


@linux_only
def test_the_linux_download_matches_its_checksum_and_anyone_can_run_it(program, tmp_path):
    (download,) = make.release(program, make.pack_linux, tmp_path / "out")
    subprocess.run(["sha256sum", "-c", f"{download}.sha256"], cwd=download.parent, check=True)
    with tarfile.open(download) as archive:
        modes = {member.name: member.mode for member in archive}
    assert modes["token-tower/token-tower"] == modes["token-tower/add-to-menu"] == 0o755
    assert modes["token-tower/token-tower.desktop"] == 0o644


@pytest.mark.parametrize("limit", ["MOST_DOWNLOAD_MB", "MOST_UNPACKED_MB"])
def test_a_release_over_a_size_limit_is_refused(program, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(make, limit, 0.01)
    with pytest.raises(SystemExit, match="over the limit"):
        make.release(program, make.pack_linux, tmp_path / "out")


@linux_only
def test_the_menu_entry_quotes_an_awkward_folder(tmp_path):
    folder = tmp_path / "塔 100% $5"
    folder.mkdir()
    for name in ("add-to-menu", "token-tower.desktop"):
        shutil.copy(RELEASE_TOOLS / name, folder)
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    subprocess.run(["sh", folder / "add-to-menu"], env=environment, check=True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications" / "token-tower.desktop", encoding="utf-8")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/塔 100%% \\$5/token-tower"'


@pytest.mark.parametrize(
    ("source", "is_bundled"),
    [
        ("/usr/lib/x86_64-linux-gnu/libssl.so.3", False),
        ("/lib/x86_64-linux-gnu/libcrypto.so.3", False),
        ("/opt/conda/lib/libcrypto.so.3", True),
        ("C:/conda/Library/bin/icudt78.dll", False),
    ],
)
def test_a_library_is_bundled_unless_the_system_supplies_that_version(source, is_bundled):
    assert bool(trimmed([(source.rpartition("/")[2], source, "BINARY")])) == is_bundled


@linux_only
def test_a_package_with_an_unresolved_library_is_refused(tmp_path):
    import shiboken6

    (extension,) = Path(shiboken6.__file__).parent.glob("Shiboken*.so")
    shutil.copy(extension, tmp_path)
    with pytest.raises(SystemExit, match="libshiboken6"):
        require_resolvable_libraries(tmp_path)
    for library in extension.parent.glob("libshiboken6*"):
        shutil.copy(library, tmp_path)
    require_resolvable_libraries(tmp_path)


@pytest.mark.parametrize(
    "copyright_holder",
    ["Unicode, Inc.", "International Business Machines", "David Turner", "Behdad Esfahbod"],
)
def test_the_notices_hold_the_full_text_for_libraries_inside_qt(copyright_holder):
    pytest.importorskip("PyInstaller", reason="its licence is among the notices")
    assert copyright_holder in notices(["numpy"], [])


def test_the_workflow_uses_no_deprecated_runner_or_action():
    text = (ROOT / ".github" / "workflows" / "build.yml").read_text(encoding="utf-8")
    # The first major versions that run on Node.js 24; GitHub has removed Node.js 20.
    minimum_versions = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
    actions = re.findall(r"uses: actions/([\w-]+)@v(\d+)", text)
    assert {name for name, _ in actions} == minimum_versions.keys()
    assert all(int(version) >= minimum_versions[name] for name, version in actions)
    assert min(re.findall(r"ubuntu-([\d.]+)", text)) >= "24.04"
    assert f"python:{(ROOT / '.python-version').read_text().strip()}-" in text
