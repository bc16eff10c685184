"""A small match, for tests in the window."""

from tests.support.arena import Arena, kit, weapon


def duel(title="Duel"):
    arena = Arena(rows=14, lighting="night")
    arena.scenario.about = arena.scenario.about.but(title=title, turns=3)
    arena.formation("blue", "blue", control=10)
    arena.formation("red", "red", control=1)
    arena.add("blue", 2, kit(weapon(hit=1)), pieces=2)
    arena.add("red", 6, pieces=2)
    arena.add("red", 13, pieces=2)
    arena.objective(1, 5, owner="blue")
    return arena.scenario


def start(studio, scenario, **options):
    """Begin a match through the options dialog. Returns the Play workspace."""
    studio.open(scenario)
    studio.answer("Start", **options)
    studio.keys("Ctrl+F5")
    studio.document.camera.fit()
    return studio.play
