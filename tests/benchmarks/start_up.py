"""How soon the window is painted, and the journal written: `python -m tests.benchmarks.start_up`."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.support.makers import ROOT, battle, jumbled_board

_FIRST_PAINT = """
import os
from studio.cli.main import main
from studio.shell.start_page import StartPage
StartPage.paintEvent = lambda *_: os._exit(0)
main([])
"""


def starting():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", _FIRST_PAINT], check=True)
    return time.perf_counter() - started


def journalling(side, units):
    """From an edit until the journal has it."""
    from PySide6.QtWidgets import QApplication

    from engine.edit.edits import SetPart
    from engine.grid.hexes import Grid
    from studio.document.document import Document

    application, scenario = QApplication.instance() or QApplication([]), battle()
    unit, document = next(iter(scenario.units.values())), Document()
    scenario.board = jumbled_board(Grid(side, side), 1)
    scenario.units = {f"u{number}": unit.but(id=f"u{number}") for number in range(units)}
    document.open(scenario)
    document.checker.stop()
    document.journal.flush()
    started = time.perf_counter()
    document.do("Edit", SetPart("about", scenario.about.but(author="x")))
    while not document.journal.file.exists():
        application.processEvents()
        time.sleep(0.005)
    print(
        f"The journal has an edit of {side} × {side} hexes and {units:,} units in {time.perf_counter() - started:.1f} s"
    )
    document.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["HEXFRONT_HOME"]:
        for package in "engine", "studio":
            compileall.compile_dir(ROOT / package, quiet=2)
        print(f"The window is painted after {statistics.median(starting() for _ in range(7)):.2f} s")
        for size in (60, 80), (700, 10_000), (2000, 100_000):
            journalling(*size)
