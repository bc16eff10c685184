"""The real studio, editing and saving until it is killed: `python -m tests.support.victim SEED [FILE]`.

It prints each thing that it does, with the time and a fingerprint of the scenario.
"""

import hashlib
import random
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer

from engine.edit.edits import SetPart, together
from engine.edit.paint import paint
from engine.formats import files
from studio.shell.application import run_studio
from studio.shell.window import MainWindow


def work(window, dice, path):
    document = window.document
    chance_of_saving = dice.choice([0, 0.05, 0.4]) if path else 0

    def say(what):
        print(what, time.time(), hashlib.sha256(files.to_bytes(document.scenario)).hexdigest(), flush=True)

    def act():
        if dice.random() < chance_of_saving:
            say("saving")
            window.commands.run("save")
            say("saved")
        else:
            board = document.board
            about = document.scenario.about
            stroke = paint(board, board.grid.cells([board.grid.hex(dice.randrange(board.grid.size))]), "woods")
            document.do("Paint", together([stroke, SetPart("about", about.but(author=f"{about.author}."))]))
            say("edited")
        QTimer.singleShot(dice.randrange(5, 80), act)

    say("saved")
    act()


def main():
    greet = MainWindow.greet

    def greet_and_work(window, path):
        greet(window, path)
        work(window, random.Random(sys.argv[1]), path)

    MainWindow.greet = greet_and_work
    run_studio(Path(sys.argv[2]) if len(sys.argv) > 2 else None)


if __name__ == "__main__":
    main()
