"""What a ruleset can say about a scenario that is still being designed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.regions import largest_region
from engine.model.charts import Chart
from engine.model.fields import Data
from engine.model.problems import Problem
from engine.model.records import Formation, Objective, Unit
from engine.model.scenario import Scenario
from engine.model.terrain import WATER
from engine.model.victory_wording import lead_in_words
from engine.model.words import half_up
from engine.play.overlays import Shading, Site
from engine.play.views import Counter, CounterFace, Facts, Flag, Region


class WeatherChange(NamedTuple):
    """What a trigger sets in the environment, and the turn in which it does."""

    turn: int
    to: Data


class Staff:
    """Answers for a scenario as it stands; make a new one after an edit.

    It must never fail on unfinished or illegal data. The answers here suit simple rules, and a ruleset overrides
    those that do not suit it.
    """

    holds_a_front = False
    """Whether a side's formations are meant to spread along a line, and so to be sent to many different places."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    def problems(self) -> Iterator[Problem]:
        """The ruleset's own checks, beyond those of its declared data."""
        for at, stack in self.scenario.stacks().items():
            for place, unit in enumerate(stack):
                if at in self.scenario.board.grid and (reason := self.refuse_hex(unit, at, stack[:place])):
                    message = f"{unit.title} cannot start where it is. {reason}"
                    yield Problem("error", message, "Move it in Deploy.", "deployment", unit.id, at, "illegal")

    def turns(self) -> int:
        """The most turns that a game can last, before any overtime."""
        return self.scenario.about.turns or 10

    def length(self) -> int:
        """The turns that a game lasts as the scenario is set, where `turns` allows for what players may choose."""
        return self.turns()

    def usual_victory(self, side: str) -> str:
        """How a side wins a scenario that has no goals, in a sentence."""
        return f"{lead_in_words(self.winning_lead(side)).capitalize()} when the game ends."

    def winning_lead(self, side: str) -> int:
        """The least lead on points with which a side wins a scenario that has no goals."""
        return 1

    def weather(self, turn: int, changes: Sequence[WeatherChange]) -> Facts:
        """What is known beforehand of a turn's weather, each fact under its heading, for the designer's timeline.

        `changes` are those that triggers have made to the environment by then, in order. The timeline has the
        calendar's “Light” and “Season” already, unless they are given here.
        """
        return []

    def value(self, unit: Unit) -> int:
        """What a unit is worth, in points."""
        return 1

    def strength(self, unit: Unit) -> float:
        """What is left of a unit's value after any losses that it starts with. Needed where `value` ignores those."""
        return self.value(unit)

    def objective_value(self, objective: Objective) -> int:
        """The value set, or else a tenth of all the forces on both sides."""
        return half_up(self._total_value / 10) if objective.value is None else objective.value

    @cached_property
    def _total_value(self) -> int:
        return sum(map(self.value, self.scenario.units.values()))

    def face(self, unit: Unit) -> CounterFace:
        """What is printed on a unit's counter."""
        return CounterFace(label=unit.title)

    def report(self, unit: Unit) -> Facts:
        """A unit's figures, for the inspector."""
        return []

    def effects(self, at: Hex) -> Facts:
        """What the terrain of a hex does."""
        return []

    def sight_refusal(self, start: Hex, end: Hex) -> str | None:
        """Why a unit in one hex could not see another, or None if it could."""
        return None

    def field_of_view(self, at: Hex) -> Ints | None:
        """The cells that a unit in a hex could see, or None if these rules have no lines of sight."""
        return None

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        """Why a unit may not start in a hex that already holds `stack`."""
        if self.scenario.board.entry("ground", at) == "void":
            return "That hex is off the map."
        if any(self.scenario.side_of(other) != self.scenario.side_of(unit) for other in stack):
            return "The enemy is in that hex."
        return None

    def main_ground(self) -> Mask:
        """The largest set of cells that units can cross from end to end."""
        board = self.scenario.board
        return largest_region(board.grid, ~board.where("ground", (*WATER, "void"))).reshape(-1)

    def natural_stance(self, units: Sequence[Unit]) -> str:
        """The orders that suit a formation in a meeting engagement."""
        return "attack"

    def digs_in(self, unit: Unit) -> bool:
        """Whether a defending unit is the kind to be given a fort."""
        return False

    def formation_name(self, units: Sequence[Unit]) -> str:
        """What a formation of these units is called, without its number."""
        return "Formation"

    def legal_ground(self, unit: Unit) -> Mask:
        """The cells whose terrain would let a unit start there."""
        return ~self.scenario.board.where("ground", ["void"]).reshape(-1)

    def sight_of(self, unit: Unit) -> Ints | None:
        """The cells that a placed unit sees, or None if these rules have no lines of sight."""
        return None

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """For each cell that a placed unit could get to within some turns, in which. None if the rules cannot say."""
        return None

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        """The earliest turn in which any of some units could be in a hex, or None if none ever could.

        Each comes with where it starts and how many turns it must wait. The answer may be too early, never too late.
        """
        return 1

    def entry_report(self, table: str, id: str) -> Facts:
        """The figures of a row of one of the ruleset's lists."""
        return []

    def kill_chances(self, table: str, firer: str, target: str) -> dict[str, list[float]]:
        """For each aspect of a target, the chance that one firer kills it at 1, 2, 3… hexes."""
        return {}

    def charts(self) -> list[Chart]:
        """Combat tables for printing, worked out from the settings. Tables among the settings are printed anyway."""
        return []

    def sits_out(self, unit: Unit) -> bool:
        """Whether a unit can have no part at all in a battle on this map."""
        return False

    def waits_off_map(self, unit: Unit) -> bool:
        """Whether a unit that is not placed is held in reserve, rather than forgotten."""
        return False

    def releases(self, formation: Formation) -> bool:
        """Whether the rules themselves can release a reinforcement that has no turn."""
        return False

    def shading(self, overlay: str, unit: str) -> Shading:
        """One of the ruleset's overlays that is offered `in_deploy`, as it would be when the game begins."""
        return Shading()

    def is_exit(self, objective: Objective) -> bool:
        """Whether units can leave the map at an objective, for points."""
        return False

    def is_setup_secret(self, side: str) -> bool:
        """Whether the enemy is not shown where a side's units start."""
        return False

    def disguise(self, unit: Unit) -> CounterFace | None:
        """What the enemy sees of a unit whose place he knows but whose type he does not, if it starts so."""
        return None

    def counter(self, unit: Unit, at: Hex, facing: bool) -> Counter:
        """A unit as it is drawn in a hex, with its facing if the rules have that."""
        side = self.scenario.side_of(unit)
        return Counter(
            unit.id,
            side,
            unit.formation,
            at,
            self.face(unit),
            unit.facing % 6 if facing else None,
            country=self.scenario.country_of(unit),
        )

    def sites(self) -> list[Site]:
        """The markers, as they are drawn."""
        return [Site(id, marker.at, "", marker.kind) for id, marker in self.scenario.markers.items()]

    def regions(self) -> list[Region]:
        """The parts of the map that the rules care about."""
        return []

    def flags(self) -> list[Flag]:
        """The objectives, with their values and first holders."""
        scenario = self.scenario
        return [
            Flag(
                objective.id,
                objective.at,
                self.objective_value(objective),
                scenario.first_owner(objective),
                self.is_exit(objective),
            )
            for objective in scenario.objectives.values()
        ]
