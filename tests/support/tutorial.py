"""The steps of `docs/tutorial.md`, by mouse and keyboard."""

from engine.formats import packs
from tests.support.driver import words_in
from tests.support.lab import finish, start_batch

_LONGEST_ASSESSMENT_MS = 900_000


def _paint(studio):
    studio.answer("Create", title="The Bridge at Aue", columns=20, rows=14)
    studio.press("New scenario")
    studio.keys("Ctrl+/")
    studio.tile("woods")
    studio.keys("]")
    studio.drag((3, 2), (6, 2))
    studio.drag((14, 11), (16, 10))
    studio.tile("field")
    studio.drag((5, 10), (7, 11))
    studio.drag((15, 3), (17, 4))
    studio.keys("[")
    studio.tile("town")
    studio.drag((12, 6), (12, 7), (13, 6))
    studio.tile("road")
    studio.drag((0, 7), (12, 7), (19, 6))
    studio.tile("minor_river")
    studio.drag(studio.corner((9, 0), 1), studio.corner((8, 5), 2), studio.corner((9, 9), 2), studio.corner((8, 13), 3))
    studio.keys("T")
    studio.answer("OK", name="Aue")
    studio.drag((12, 6))
    assert studio.board.layers["bridge"].any()


def _raise_forces(studio):
    studio.press("Forces")
    for side, nation, template in (
        (0, "Britain", "M4 Sherman Squadron"),
        (0, "Britain", "Mechanised Company"),
        (1, "Germany", "Panzergrenadier Company"),
    ):
        studio.enlist(side, "Late war", nation, template)


def _deploy(studio):
    studio.press("Deploy")
    for formation, at in ("Sherman Squadron", (1, 9)), ("Mechanised Company", (1, 5)):
        studio.row(studio.deploy.tree, formation)
        studio.drag(at)
        studio.keys("W")
        studio.drag((12, 6))
    studio.row(studio.deploy.tree, "Panzergrenadier Company")
    studio.drag((13, 6))
    studio.enter(studio.deploy, "stance", "Defend")
    studio.keys("O")
    studio.drag((12, 6))
    studio.enter(studio.deploy, "value", 1000)
    assert studio.problems() == []


def _play(studio):
    studio.keys("F5")
    studio.choose(studio.play.pace, "Instant")
    studio.wait(studio.play.result.isVisible)


def _balance(studio, is_patient):
    """A whole assessment takes minutes. Without patience, its first answer will do, and then a tiny batch."""
    balance = studio.balance
    studio.keys("F6")
    studio.wait(lambda: "So far" in words_in(balance))
    if is_patient:
        studio.qtbot.waitUntil(lambda: not balance.lab.is_busy, timeout=_LONGEST_ASSESSMENT_MS)
    else:
        studio.press("Cancel")
        finish(studio)
        start_batch(studio, 2)
        finish(studio)


def _publish(studio, folder):
    studio.name_file(folder / "The Bridge at Aue")
    studio.keys("Ctrl+S")
    studio.press("Publish")
    details = {"author": "Your name", "licence": "CC BY 4.0", "briefing": "The British must take Aue and its bridge."}
    for name, value in details.items():
        studio.enter(studio.publish, name, value)
    studio.name_file(folder / "The Bridge at Aue")
    studio.press("Export a pack")
    studio.wait(lambda: studio.publish.proof)
    assert packs.load_pack(folder / "The Bridge at Aue.hexpack").manifest.offerings[0].balance


def follow(studio, folder, is_patient=True, after=lambda step: None):
    _paint(studio)
    after("map")
    _raise_forces(studio)
    after("forces")
    _deploy(studio)
    after("deploy")
    _play(studio)
    after("play")
    _balance(studio, is_patient)
    after("balance")
    _publish(studio, folder)
    after("publish")
