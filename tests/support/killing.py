"""Killing the real studio at a seeded moment, and looking at what is left."""

import hashlib
import os
import random
import subprocess
import sys
import time

from engine.disk.saving import backups_of
from engine.formats import files
from studio.document.journal import lost_work
from tests.support.makers import ROOT, battle


def _mark(content):
    return hashlib.sha256(content).hexdigest()


def kill(seed, folder):
    """Returns the file, if there is one; what the studio said that it did; and when it died."""
    dice = random.Random(seed)
    command = [sys.executable, "-m", "tests.support.victim", str(seed)]
    path = None
    if seed % 4:
        path = folder / "mine.scenario.json"
        files.save(battle(size=(40, 30), units=40), path)
        command.append(str(path))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as studio:
        try:
            said = [studio.stdout.readline()]
            wait = dice.uniform(0.2, 3.5)
            deadline = time.time() + wait
            while said[-1] and time.time() < deadline:
                said.append(studio.stdout.readline())
                if said[-1].startswith("saving") and seed % 2 and time.time() > deadline - wait / 2:
                    break
            time.sleep(dice.uniform(0, 0.008 if seed % 2 else 0.08))
        finally:
            studio.kill()
        died = time.time()
        said += studio.stdout.readlines()
    lines = [line.split() for line in said if line]
    return path, [(what, float(when), mark) for what, when, mark in lines], died


def lost_by(path, said, died):
    """How many seconds before the death the oldest lost edit was made. It fails if anything is not whole."""
    marks = [mark for _, _, mark in said]
    saves = [(what, mark) for what, _, mark in said if what != "edited"]
    kept = _mark(path.read_bytes()) if path else marks[0]
    was_saving = saves[-1][0] == "saving"
    old_or_new = saves[-2:] if was_saving else saves[-1:]
    assert kept in [mark for _, mark in old_or_new], "neither old nor new"
    if path:
        assert all(_mark(backup.read_bytes()) in marks for backup in backups_of(path))
    faults = []
    works = list(lost_work(faults))
    assert (faults, [work.path for work in works]) == ([], [path] * len(works))
    newest = max(marks.index(mark) for mark in (kept, *(_mark(files.to_bytes(work.content)) for work in works)))
    return next((died - when for what, when, _ in said[newest + 1 :] if what == "edited"), 0)
