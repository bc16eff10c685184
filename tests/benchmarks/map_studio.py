"""The map studio's speed and memory on a 700 × 700 map with 10,000 units, in a 1600 × 1000 window.

    python -m tests.benchmarks.map_studio [pan] [stroke] [open] [fill] [scaling]

It needs a display, such as Xvfb's, for its figures to include putting each frame on the screen.
"""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.edit.edits import put
from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid, Hex
from engine.play.design.random_scenarios import meeting_engagement
from engine.rules.registry import ruleset_named
from studio.shell.application import prepare_threads
from studio.shell.window import MainWindow
from tests.support.makers import blank

BIG = Path(tempfile.gettempdir()) / "hexfront-benchmark.scenario.json"
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def make_big_scenario():
    """Half the units stand in the two armies' lines, and half are strewn over the whole map."""
    scenario = meeting_engagement(ruleset_named("tactical"), random_board(Grid(700, 700), Landscape()), 10_000, 1)
    grid, taken = scenario.board.grid, set(scenario.stacks())
    dry = np.flatnonzero(scenario.board.where("ground", ["open"]).ravel() & (scenario.board.flat("stream") == 0))
    places = (at for at in map(grid.hex, np.random.default_rng(1).permutation(dry)) if at not in taken)
    put("units", *(unit.but(at=next(places)) for unit in list(scenario.units.values())[::2])).apply(scenario)
    files.save(scenario, BIG, backups=0)


def timed(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        time.sleep(0.0005)


def rest(window):
    """Until the map is drawn and the checks are done."""
    window.workspaces["map"].canvas.repaint()
    until(lambda: window.document.terrain_cache.settled and window.document.checker.current)
    deadline = time.perf_counter() + 0.6
    until(lambda: time.perf_counter() > deadline and window.document.terrain_cache.settled)


def show_window():
    window = MainWindow()
    window.resize(1600, 1000)
    window.show()
    QTest.qWaitForWindowExposed(window)
    return window


def spread(figures):
    return f"median {statistics.median(figures):5.1f} ms, 95th percentile {np.percentile(figures, 95):5.1f} ms"


def baseline(size):
    """What this machine takes to put any picture of the canvas's size on the screen."""
    label, picture = QLabel(), QPixmap(size)
    picture.fill()
    label.setPixmap(picture)
    label.show()
    QTest.qWaitForWindowExposed(label)
    frames = []
    for _ in range(60):
        frames.append(timed(label.repaint))
        time.sleep(1 / 60)
    print(f"a still picture: {spread(frames)}")


def pan(window):
    """Sixty frames a second, 12 pixels a frame, from the thick of one army into ground that has not been drawn.

    Each frame is timed from when it was due.
    """
    camera, canvas = window.document.camera, window.workspaces["map"].canvas
    baseline(canvas.size())
    army = list(window.document.scenario.units.values())[2501].at
    for zoom in 0.018, 0.05, 0.12, 0.25, 0.33, 0.45, 0.7, 1, 2:
        camera.zoom_to(zoom)
        camera.look_at(army.col * 54, army.row * 62)
        rest(window)
        frames, due = [], time.perf_counter()
        for frame in range(120):
            camera.pan(0, 12 if frame < 90 else -12)
            canvas.repaint()
            frames.append((time.perf_counter() - due) * 1000)
            due = max(due + 1 / 60, time.perf_counter())
            until(lambda due=due: time.perf_counter() > due)
        print(f"pan at {zoom:5.1%}: {spread(frames)}")


def stroke(window):
    """From the button going down to the first frame, and to the frame in full detail."""
    workspace, document = window.workspaces["map"], window.document
    canvas = workspace.canvas
    document.camera.zoom_to(1)
    document.camera.reveal(next(label.at for label in document.board.labels.values() if label.style == "town"))
    for entry, radius in ("woods", 0), ("town", 1), ("raise", 0), ("lake", 2):
        workspace.box.set(tile=workspace.box.tile_for(entry), radius=radius)
        first, full = [], []
        for dab in range(8):
            rest(window)
            spot, start = QPoint(200 + dab % 4 * 190, 150 + dab // 4 * 190), time.perf_counter()
            first.append(timed(lambda spot=spot: (QTest.mousePress(canvas, LEFT, PLAIN, spot), canvas.repaint())))
            until(lambda: document.terrain_cache.repaired)
            canvas.repaint()
            full.append((time.perf_counter() - start) * 1000)
            QTest.mouseRelease(canvas, LEFT, PLAIN, spot)
        document.go_to_step(0)
        print(f"{entry}, radius {radius}: first frame {spread(first)}; full detail {spread(full)}")


def opening():
    """In a process of its own, with the window already up. Memory is the peak, after panning at several zooms."""
    window = show_window()
    rest(window)
    canvas, camera, start = window.workspaces["map"].canvas, window.document.camera, time.perf_counter()
    window.open_path(BIG)
    canvas.repaint()
    first = time.perf_counter() - start
    until(lambda: window.document.terrain_cache.settled)
    print(f"open: first picture {first:.2f} s, full detail {time.perf_counter() - start:.2f} s")
    for zoom in 0.018, 0.25, 0.45, 1:
        camera.zoom_to(zoom)
        for _ in range(12):
            camera.pan(900, 0)
            canvas.repaint()
            until(lambda: window.document.terrain_cache.settled)
    for id in "forces", "deploy", "map":
        window.go_to(id)
        rest(window)
    processes = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    peaks = [int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024 for pid in processes]
    print(f"peak memory: {sum(peaks)} MB, by process {peaks}")


def fill(window):
    """From the click, or the key, to the next frame."""
    workspace, document = window.workspaces["map"], window.document
    document.open(blank(1000, 1000))
    document.camera.fit()
    workspace.choose_tool("fill")
    for entry in "woods", "sea", "level":
        workspace.box.set(tile=workspace.box.tile_for(entry))
        fills, undos, canvas = [], [], workspace.canvas
        for _ in range(5):
            rest(window)
            fills.append(timed(lambda canvas=canvas: (QTest.mouseClick(canvas, LEFT), canvas.repaint())))
            assert document.board.level(Hex(999, 999)) or document.board.terrain_counts().get(entry) == 1_000_000
            rest(window)
            undos.append(timed(lambda canvas=canvas: (window.commands.run("undo"), canvas.repaint())))
        print(f"fill 1000 × 1000 with {entry}: {spread(fills)}; undo {spread(undos)}")


def scaling():
    """221 × 221 hexes against 700 × 700: ten times as many. The best of three runs."""
    costs = {}
    for side in 221, 700:
        boards, path = [], BIG.with_name("hexfront-benchmark.map.json")
        jobs = {
            "generate": lambda side=side, boards=boards: boards.append(random_board(Grid(side, side), Landscape())),
            "save": lambda boards=boards, path=path: files.save(boards[0], path, backups=0),
            "load": lambda path=path: files.load(path),
        }
        costs[side] = {name: min(timed(job) for _ in range(3)) for name, job in jobs.items()}
    for name, small in costs[221].items():
        print(f"{name}: {small:,.0f} ms and {costs[700][name]:,.0f} ms, {costs[700][name] / small:.1f} times")


def main(wanted):
    os.environ["HEXFRONT_HOME"] = tempfile.mkdtemp()
    prepare_threads()
    QApplication([])
    if wanted == ["opening"]:
        return opening()
    if not BIG.exists():
        make_big_scenario()
    if "open" in wanted:
        subprocess.run([sys.executable, "-m", __spec__.name, "opening"], check=True)
    if "scaling" in wanted:
        scaling()
    window = show_window()
    for benchmark in pan, stroke, fill:
        if benchmark.__name__ in wanted:
            window.document.open(files.load(BIG))
            benchmark(window)


if __name__ == "__main__":
    main(sys.argv[1:] or ["pan", "stroke", "open", "fill", "scaling"])
