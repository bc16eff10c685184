"""Version 1's computer player, as a rival. It runs that version's own code, from git, in a second process.

Run as a script, this file is that process: it answers one line of JSON with another.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

VERSION_1 = "5463f98"


class Version1:
    """It makes the scenarios, since today's code can open its files and it cannot open today's."""

    def __init__(self, folder):
        self._folder = Path(folder)
        archive = self._folder / "source.zip"
        subprocess.run(["git", "archive", "-o", archive, VERSION_1, "engine", "tilesets", "oob_templates"], check=True)
        subprocess.run([sys.executable, "-m", "zipfile", "-e", archive, folder], check=True)
        self._process = subprocess.Popen(
            [sys.executable, __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": str(folder)},
        )

    def _ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def make(self, ruleset, seed):
        """The file of a new scenario: a mirrored meeting for an even seed, and an attack for an odd one."""
        path = self._folder / "battle.scenario.json"
        self._ask("make", ruleset, seed, str(path))
        return path

    def start(self, seed):
        self._ask("start", seed)

    def order(self):
        """Its next order, as a dictionary. Like every other order, it must then be told to `follow` it."""
        return self._ask("order")

    def follow(self, order):
        self._ask("follow", order)

    def close(self):
        self._process.communicate()


class _Server:
    """Everything that it imports is version 1's."""

    def make(self, name, seed, path):
        from engine.formats import files
        from engine.generate.maps import Landscape, random_board
        from engine.grid.hexes import Grid
        from engine.play.meeting import meeting_engagement
        from engine.rules.registry import ruleset_named

        self._ruleset = ruleset_named(name)
        is_mirrored = seed % 2 == 0
        board = random_board(Grid(28, 22), Landscape(seed=seed, symmetric=is_mirrored))
        if is_mirrored:
            self._scenario = meeting_engagement(self._ruleset, board, 24, seed, mirror=True)
        else:
            self._scenario = self._attack(board, seed)
        files.save(self._scenario, Path(path))

    def _attack(self, board, seed):
        from engine.play.meeting import chosen_battle

        return chosen_battle(self._ruleset, board, _NATIONS[self._ruleset.id], [15, 10], 0, seed)

    def start(self, seed):
        from engine.play.game import Game

        self._game = Game(self._ruleset, self._scenario, seed)

    def order(self):
        order = self._game.computer_order("strong")
        return {"kind": order.kind, **order.model_dump(mode="json")}

    def follow(self, order):
        for form in self._ruleset.orders:
            if form.kind == order["kind"]:
                fields = {name: value for name, value in order.items() if name in form.model_fields}
                self._game.apply_unrecorded(form.model_validate_json(json.dumps(fields)))


_NATIONS = {
    "tactical": ("late_war_germany", "late_war_united_states"),
    "skirmish": ("armoured_corps", "armoured_corps"),
    "operational": ("germany", "britain"),
    "theater": ("soviet_union", "west_germany"),
}

if __name__ == "__main__":
    server = _Server()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(server, method)(*arguments)), flush=True)
