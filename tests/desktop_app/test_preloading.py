import subprocess
import sys

# A fresh Python, in which nothing has been imported yet.
SCRIPT = """
import gc, sys
from pathlib import Path
from PySide6.QtCore import QEvent, QObject
from core.progress.learners import create_learner
from desktop_app.app import make_application
from desktop_app.preloading import preload_levels
from desktop_app.window import Window

app, folder = make_application(), Path(sys.argv[1])
window = Window(folder)
window.sign_in(create_learner(folder, "Ada"))
job = preload_levels(window)
assert "pyqtgraph" not in sys.modules
while not (job.finished or (sys.argv[2] == "meanwhile" and "numpy" in sys.modules)):
    app.processEvents()
print("pyqtgraph" in sys.modules)
window.go("play", level="the-paint-shop")
print(type(window.current).__name__)
job.cancel(wait=True)
gc.unfreeze()
print([o for o in gc.get_objects() if isinstance(o, QObject) and o.thread() != app.thread()])
window.deleteLater()
app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
"""


def printed(folder, when):
    done = subprocess.run([sys.executable, "-c", SCRIPT, folder, when], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def test_levels_libraries_arrive_unasked_and_make_no_qt_object_on_their_thread(tmp_path):
    assert printed(tmp_path, "after") == ["True", "PlayScreen", "[]"]


def test_a_level_opens_while_they_are_still_arriving(tmp_path):
    assert printed(tmp_path, "meanwhile")[1:] == ["PlayScreen", "[]"]
