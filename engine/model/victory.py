"""How a battle is won: each side's goals, and the grades of victory that they earn."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import FormationId, GoalId, ObjectiveId, RefersTo, SideId, Unset, Within, ZoneId
from engine.model.records import Record, Stored
from engine.model.triggers import Clause, Force

When = Literal["at_the_end", "at_turn", "by_turn", "until_turn", "for_turns", "ever"]
"""`by_turn` is at the end of any turn up to the one named, `until_turn` is at the end of each of them, and `for_turns`
is at the end of so many in all."""

Needs = Literal["all", "any", "so_many"]
Rank = Literal["decisive", "clear", "marginal", "draw"]
RANKS: tuple[Rank, ...] = ("draw", "marginal", "clear", "decisive")
"""From the least to the greatest."""

MapEdge = Literal["north", "east", "south", "west"]
Share = Annotated[int, Within(1, 100)]
Turn = Annotated[int, Within(1, 999)]


class Timed(Stored):
    """Something that must be so at some time. It is looked at as each turn ends."""

    when: When = "at_the_end"
    turn: Turn = Field(default=8, description="The turn meant, or how many turns.")

    @property
    def names_a_turn(self) -> bool:
        return self.when not in ("at_the_end", "ever")


class Hold(Timed):
    """Hold some objectives."""

    objectives: tuple[ObjectiveId, ...] = ()
    count: Annotated[int | None, Within(1, 999), Unset("All of them")] = Field(default=None, title="How many")

    @property
    def needed(self) -> int:
        return self.count or len(self.objectives)


class Line(Timed):
    """Keep a way between two hexes open. An enemy cuts it in his hex, and beside it unless a friend is there."""

    start: Annotated[Hex | None, Unset("Not chosen")] = Field(default=None, title="From")
    end: Annotated[Hex | None, Unset("Not chosen")] = Field(default=None, title="To")
    along: Literal["road", "rail", "any_ground"] = "road"


class Supplied(Timed):
    """Keep units in supply, as the rules trace it."""

    formation: Annotated[FormationId | None, Unset("The whole force")] = None
    share: Share = Field(default=100, title="Share of those on the map (%)")


class Lead(Timed):
    """Be ahead on points."""

    margin: Annotated[int, Within(-99_999, 99_999)] = Field(
        default=1, title="By at least", description="With a negative number, the side may trail by that much."
    )


class Exit(Force):
    """Take part of a force off the map, by an edge or by a zone."""

    share: Share = Field(default=50, title="Share of its points (%)")
    edge: Annotated[MapEdge | None, Unset("No edge")] = None
    zone: Annotated[ZoneId | None, Unset("No zone")] = Field(
        default=None, description="With an edge too, only the part of the edge that lies in the zone."
    )
    by_turn: Annotated[Turn | None, Unset("The end")] = None

    @property
    def first_turn(self) -> int:
        """The turn from which units may leave."""
        return 1


class Withdraw(Exit):
    """Take part of a force off the map, but not until it has stayed long enough."""

    after_turn: Turn = 8

    @property
    def first_turn(self) -> int:
        return self.after_turn + 1


class Destroy(Force):
    """Destroy part of the enemy's force."""

    share: Share = Field(default=100, title="Share of its points (%)")
    by_turn: Annotated[Turn | None, Unset("The end")] = None


class Preserve(Force):
    """Keep part of one's own force alive."""

    share: Share = Field(default=50, title="Share of its points (%)", description="With 1, it need only survive.")


class Ceiling(Stored):
    """Keep the whole force's losses down."""

    share: Annotated[int, Within(0, 99)] = Field(default=33, title="Most that it may lose (%)")


class Occurrence(Stored):
    """Bring about what a trigger waits for, or prevent it."""

    trigger: Annotated[str, RefersTo("triggers")] = ""
    prevent: bool = Field(default=False, title="It must not fire")


class Combination(Stored):
    """Several goals as one. One of the enemy's counts if he fails to meet it."""

    goals: tuple[GoalId, ...] = ()
    needs: Needs = "all"
    count: Annotated[int, Within(1, 999)] = Field(default=2, title="How many")

    @property
    def needed(self) -> int:
        """How many of the goals must count."""
        if self.needs == "all":
            return len(self.goals)
        return 1 if self.needs == "any" else self.count


class Aim(Clause):
    """What a goal asks of its side. Just one of its fields is set."""

    hold: Hold | None = Field(default=None, title="Hold objectives")
    exit: Exit | None = Field(default=None, title="Exit units")
    withdraw: Withdraw | None = Field(default=None, title="Withdraw after a turn")
    destroy: Destroy | None = Field(default=None, title="Destroy enemy units")
    preserve: Preserve | None = Field(default=None, title="Preserve units")
    losses: Ceiling | None = Field(default=None, title="Keep losses down")
    line: Line | None = Field(default=None, title="Keep a road or supply line open")
    supplied: Supplied | None = Field(default=None, title="Keep units in supply")
    lead: Lead | None = Field(default=None, title="Lead on points")
    trigger: Occurrence | None = Field(default=None, title="Bring about or prevent a trigger")
    combination: Combination | None = Field(default=None, title="Combine other goals")

    @property
    def timed(self) -> Timed | None:
        return self.hold or self.line or self.supplied or self.lead

    @property
    def leaving(self) -> Exit | None:
        return self.exit or self.withdraw

    @property
    def force(self) -> Force:
        """The units that it names. If it names none, any that it counts are the whole side's."""
        if self.supplied:
            return Force(formation=self.supplied.formation)
        return self.leaving or self.destroy or self.preserve or Force()


class Goal(Record):
    """Something that a side is to achieve."""

    side: SideId = ""
    aim: Aim = Aim(hold=Hold())
    secret: bool = Field(default=False, title="Keep it secret from the enemy")


class Grade(Record, Combination):
    """A result, and the goals that earn it. One with no goals is the result when no other is earned."""

    side: Annotated[SideId | None, Unset("Nobody")] = Field(default=None, title="Won by")
    rank: Rank = Field(default="marginal", description="If both sides earn a victory, the greater wins.")
    sudden_death: bool = Field(default=False, title="It ends the game, at the end of any turn")

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        return "Draw" if self.winner is None else f"{self.rank.capitalize()} victory"

    @property
    def winner(self) -> str | None:
        return None if self.rank == "draw" else self.side


def implied_grades(goals: dict[str, Goal], sides: list[str]) -> Iterator[Grade]:
    """The grades of a scenario that has goals but names none.

    A side wins by meeting all of its goals. One that has none wins if the enemy does not.
    """
    parts = {id for goal in goals.values() if goal.aim.combination for id in goal.aim.combination.goals}
    for side in sides:
        own = tuple(id for id, goal in goals.items() if goal.side == side and id not in parts)
        yield Grade(id=f"{side} wins", name="Victory", side=side, goals=own)
