"""What a game must remember of its scenario's goals and special rules."""

from engine.model.records import Worth
from engine.model.scenario import Scenario
from engine.play.kernel.saving import Part, Saveable, Saved
from engine.play.special_rules.arrivals import Arrivals
from engine.play.special_rules.choices import Question
from engine.play.special_rules.fixed import FixedFormations
from engine.play.special_rules.ground import Ground
from engine.play.victory.exits import Exits
from engine.play.victory.judge import History, Judge


class SpecialRules(Saveable):
    """Only what a scenario uses is stored, so one with no such rules adds nothing to a snapshot."""

    SAVED = (
        *(Saved(key, Part(), unless_empty=True) for key in ("history", "exits", "fixed", "arrivals", "ground")),
        Saved("questions", list[Question], unless_empty=True),
        Saved("new_worth", dict[str, list[Worth]], unless_empty=True),
        Saved("extra_turns", int, unless_empty=True),
    )

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.judge = Judge(scenario)
        self.history = History()
        self.exits = Exits(scenario)
        self.fixed = FixedFormations(scenario)
        self.arrivals = Arrivals(scenario)
        self.ground = Ground(scenario.board)
        self.questions: list[Question] = []
        self.new_worth: dict[str, list[Worth]] = {}
        """By objective, the values that triggers have given it."""
        self.extra_turns = 0
        """How many turns triggers have added to the game, or taken from it."""

    def worth(self, objective: str, side: str, turn: int, usual: int) -> int:
        """What an objective is worth to a side in a turn. That is `usual`, unless the scenario says otherwise."""
        designed = sorted(
            self._scenario.objectives[objective].worth, key=lambda worth: (worth.from_turn, bool(worth.side))
        )
        points = usual
        for worth in *designed, *self.new_worth.get(objective, ()):
            if worth.side in (None, side) and worth.from_turn <= turn:
                points = worth.points
        return points
