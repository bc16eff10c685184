"""A small battle with goals of several kinds, a calendar and secrets, for tests of what players are shown."""

from engine.model.victory import Goal, Grade
from tests.support.arena import Arena, kit, weapon


def rearguard(turns=3):
    """Blue, who moves first, must hold a bridge, keep a road open and withdraw. Red's secret is to reach Quillford."""
    arena = Arena(rows=14)
    scenario = arena.scenario
    calendar = {"start": "1944-06-06 01:00", "minutes": 10}
    scenario.about = scenario.about.but(title="Rearguard", turns=turns, calendar=calendar, briefing="Hold the line.")
    scenario.environment |= {"lighting": "night"}
    arena.formation("blue", "blue", control=10)
    arena.formation("red", "red", control=1)
    arena.add("blue", 2, kit(weapon(hit=1)), pieces=2)
    arena.add("red", 13, pieces=2, col=5)
    arena.lay("road", 0, 6)
    for row, name in (4, "The bridge"), (9, "Quillford"):
        arena.objective(row, owner="blue", name=name)
    goals = [
        Goal(id="hold", side="blue", aim={"hold": {"objectives": ["o4"], "when": "until_turn", "turn": 1}}),
        Goal(id="road", side="blue", aim={"line": {"start": (2, 0), "end": (2, 6)}}),
        Goal(id="leave", side="blue", aim={"withdraw": {"edge": "north", "after_turn": 1}}),
        Goal(id="spare", side="red", aim={"losses": {}}),
        Goal(id="ford", side="red", aim={"hold": {"objectives": ["o9"]}}, secret=True),
    ]
    grades = [
        Grade(id="great", name="A clean break", side="blue", rank="decisive", goals=["hold", "road", "leave"]),
        Grade(id="raid", side="red", rank="clear", goals=["ford", "spare"]),
        Grade(id="small", name="Time bought", side="blue", goals=["hold"]),
    ]
    scenario.goals = {goal.id: goal for goal in goals}
    scenario.grades = {grade.id: grade for grade in grades}
    return arena


SECRET = "old Quillford"
"""Part of Red's secret goal, whether or not it starts a sentence."""
