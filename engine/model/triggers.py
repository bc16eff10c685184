"""Triggers: named rules of the form "when all of this holds, do all of that", stored as data."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.fields import (
    Data,
    FormationId,
    GoalId,
    Is,
    ObjectiveId,
    Prose,
    RefersTo,
    SideId,
    UnitId,
    Unset,
    Within,
    ZoneId,
)
from engine.model.records import Orders, Record, Stored


class OnTurn(Stored):
    """The turn that a condition waits for."""

    turn: Annotated[int, Within(1, 999)] = 2


class Place(Stored):
    """A hex or a zone or both."""

    at: Annotated[Hex | None, Unset("No hex")] = Field(default=None, title="Hex")
    zone: Annotated[ZoneId | None, Unset("No zone")] = None

    def hexes(self, board: Board) -> list[Hex]:
        zone = board.zones.get(self.zone or "")
        return [*([self.at] if self.at else []), *(zone.hexes if zone else [])]


class OfSide(Stored):
    side: SideId = ""


class InPlace(Place, OfSide):
    """A side, and a hex or a zone or both."""


class Losses(Stored):
    """A share of its points that a side has lost."""

    side: SideId = ""
    share: Annotated[int, Within(1, 100)] = Field(default=30, title="Share of its points (%)")


class Chance(Stored):
    """A chance that is rolled for once a turn."""

    percent: Annotated[int, Within(0, 100)] = Field(default=25, title="Chance each turn (%)")


class Fired(Stored):
    """Another trigger, which must have fired first."""

    trigger: Annotated[str, RefersTo("triggers")] = ""


class OfFormation(Stored):
    """The formation that an effect acts on."""

    formation: FormationId = ""


class NewOrders(OfFormation):
    """A formation, and the orders that replace its own."""

    orders: Orders = Orders()


class Weather(Stored):
    """A change of the environment."""

    to: Annotated[Data, Is("environment")] = Field(default_factory=dict, title="New weather")


class Award(Stored):
    """Victory points for a side."""

    side: SideId = ""
    points: Annotated[int, Within(-9999, 9999)] = 100


class Message(Stored):
    """Words that are shown to the players."""

    text: Prose = ""
    side: Annotated[SideId | None, Unset("Both sides")] = Field(default=None, title="Shown to")


class Ending(Stored):
    """The end of the game, and perhaps its winner."""

    winner: Annotated[SideId | None, Unset("As the score stands")] = None


class Force(Stored):
    """One unit, or else a formation with all its parts."""

    formation: Annotated[FormationId | None, Unset("No one formation")] = None
    unit: Annotated[UnitId | None, Unset("No one unit")] = None

    @property
    def is_whole(self) -> bool:
        """Whether it names neither, which in a goal means all of a side's units."""
        return not self.formation and not self.unit


class Near(Force):
    """Any unit of a force, close to a hex."""

    at: Annotated[Hex | None, Unset("No hex")] = Field(default=None, title="Hex")
    within: Annotated[int, Within(0, 99)] = Field(default=3, title="Within (hexes)")


class AtBridge(Stored):
    """The bridge in a hex of water, or those on the sides of a hex."""

    at: Annotated[Hex | None, Unset("No hex")] = Field(default=None, title="Hex")


class BridgeWork(AtBridge):
    """Blowing a bridge, or mending or building one."""

    to: Literal["blown", "whole"] = Field(default="blown", title="It becomes")


class After(Fired):
    """Some turns after another trigger."""

    turns: Annotated[int, Within(1, 999)] = Field(default=2, title="Turns later")


class Tally(Stored):
    """A named counter. Each starts at 0."""

    name: str = Field(default="Counter", description="Any name. Triggers that use the same one share the counter.")

    @property
    def key(self) -> str:
        return " ".join(self.name.casefold().split())


class CountReached(Tally):
    at_least: Annotated[int, Within(-9999, 9999)] = 1


class Count(Tally):
    add: Annotated[int, Within(-9999, 9999)] = 1


class Drawn(Stored):
    variant: Annotated[str, RefersTo("variants")] = ""


class GoalMet(Stored):
    goal: GoalId = Field(default="", description="It counts from the end of the turn in which it is settled.")


class NewTerrain(Place):
    """Ground, cover or works for a place. `no_works` clears mines, forts and the like."""

    to: Literal[
        "open", "field", "rough", "marsh", "sand", "none", "light_woods", "woods", "village", "town",
        "mines", "abatis", "fort", "berm", "no_works",
    ] = Field(default="rough", title="It becomes", description="“None” takes away its woods or buildings.")  # fmt: skip


class NewValue(Stored):
    objective: ObjectiveId = ""
    side: Annotated[SideId | None, Unset("Both sides")] = Field(default=None, title="To")
    points: Annotated[int, Within(0, 9999)] = 100


class Length(Stored):
    turns: Annotated[int, Within(-99, 99)] = Field(
        default=2, title="Turns to add", description="Or, if negative, to cut."
    )


class Shift(OfSide):
    """A rise or fall in supply or morale."""

    formation: Annotated[FormationId | None, Unset("The whole side")] = None
    by: Annotated[int, Within(-100, 100)] = Field(
        default=20, title="By (% of the scale)", description="A negative number lowers it."
    )


class Clause(Stored):
    """A condition or an effect. One of its fields is set, and that is its kind."""

    one_of: ClassVar[bool] = True

    @property
    def kind(self) -> str:
        """The name of the field that is set, or nothing if none is."""
        for name in type(self).model_fields:
            if getattr(self, name) is not None:
                return name
        return ""

    @model_serializer(mode="wrap")
    def _only_what_is_set(self, dump: SerializerFunctionWrapHandler) -> Any:
        """Leave the unset fields out of a file. An unknown key is kept, whatever its value."""
        known = type(self).model_fields
        return {key: value for key, value in dump(self).items() if value is not None or key not in known}


class SimpleCondition(Clause):
    """Something that must hold for a trigger to fire. Just one of its fields is set."""

    turn: OnTurn | None = Field(default=None, title="A turn has come")
    before: OnTurn | None = Field(default=None, title="It is before a turn")
    holds: InPlace | None = Field(default=None, title="A side holds a place")
    enters: InPlace | None = Field(default=None, title="A side enters a place")
    losses: Losses | None = Field(default=None, title="A side's losses reach a share")
    destroyed: Force | None = Field(default=None, title="A unit or formation is destroyed")
    exited: Force | None = Field(default=None, title="A unit or formation has left the map")
    spotted: Force | None = Field(default=None, title="A unit or formation is spotted")
    near: Near | None = Field(default=None, title="A unit or formation is near a hex")
    blown: AtBridge | None = Field(default=None, title="A bridge is blown")
    fired: Fired | None = Field(default=None, title="Another trigger has fired")
    after: After | None = Field(default=None, title="Some turns have passed since another trigger")
    counter: CountReached | None = Field(default=None, title="A counter has reached a number")
    variant: Drawn | None = Field(default=None, title="A variant was drawn")
    goal: GoalMet | None = Field(default=None, title="A goal has been met")


class Condition(SimpleCondition):
    """Something that must hold for a trigger to fire. Just one of its fields is set."""

    chance: Chance | None = Field(default=None, title="A chance comes up")
    any_of: tuple[SimpleCondition, ...] | None = Field(default=None, title="Any of these holds")
    unless: SimpleCondition | None = Field(default=None, title="This does not hold")

    @property
    def parts(self) -> tuple[SimpleCondition, ...]:
        """Itself, and any conditions inside it."""
        return self, *(self.any_of or ()), *([self.unless] if self.unless else [])


class SimpleEffect(Clause):
    """Something that a trigger does when it fires. Just one of its fields is set."""

    release: OfFormation | None = Field(default=None, title="Release a formation")
    withdraw: OfFormation | None = Field(default=None, title="Withdraw a formation")
    orders: NewOrders | None = Field(default=None, title="Give a formation new orders")
    weather: Weather | None = Field(default=None, title="Change the weather")
    terrain: NewTerrain | None = Field(default=None, title="Change the terrain")
    bridge: BridgeWork | None = Field(default=None, title="Blow or build a bridge")
    supply: Shift | None = Field(default=None, title="Change supply")
    morale: Shift | None = Field(default=None, title="Change morale")
    value: NewValue | None = Field(default=None, title="Change an objective's value")
    length: Length | None = Field(default=None, title="Change the game's length")
    points: Award | None = Field(default=None, title="Award points")
    count: Count | None = Field(default=None, title="Add to a counter")
    message: Message | None = Field(default=None, title="Show a message")
    end: Ending | None = Field(default=None, title="End the game")


class Offer(OfSide):
    """A question for a side's player, to be answered yes or no."""

    question: str = "Commit the reserve?"
    price: Annotated[int, Within(0, 9999)] = Field(default=50, title="Price of a yes (points)")
    then: tuple[SimpleEffect, ...] = Field(default=(), title="If yes")
    otherwise: tuple[SimpleEffect, ...] = Field(default=(), title="If no")
    computer: Literal["weighs_it", "accepts", "declines"] = Field(default="weighs_it", title="The computer")


class Effect(SimpleEffect):
    """Something that a trigger does when it fires. Just one of its fields is set."""

    choice: Offer | None = Field(default=None, title="Put a choice to a player")

    @classmethod
    def of(cls, effect: SimpleEffect) -> Self:
        return effect if isinstance(effect, cls) else cls.model_validate(dict(effect))

    @property
    def parts(self) -> tuple[SimpleEffect, ...]:
        """Itself, and any effects inside it."""
        return (self, *self.choice.then, *self.choice.otherwise) if self.choice else (self,)


CONDITIONS = tuple(Condition.model_fields)
EFFECTS = tuple(Effect.model_fields)


class Happening(Record):
    """A trigger or a variant."""

    then: tuple[Effect, ...] = Field(default=(), title="Then")

    def effects(self) -> Iterator[SimpleEffect]:
        """All that it may do, whatever a player chooses."""
        return (part for effect in self.then for part in effect.parts)

    def releases(self) -> Iterator[str]:
        """The formations that it may release."""
        return (effect.release.formation for effect in self.effects() if effect.release)


class _Conditional(Record):
    when: tuple[Condition, ...] = Field(default=(), title="When all of these hold")


class Trigger(Happening, _Conditional):
    """A rule of the form “when all of this holds, do all of that”."""

    repeats: bool = Field(default=False, title="It can fire again, once a turn")

    def conditions(self) -> Iterator[SimpleCondition]:
        """All that it looks at."""
        return (part for condition in self.when for part in condition.parts)


class Variant(Happening):
    """One way in which things might have been. As a game begins, one is drawn from each group."""

    group: str = Field(default="Variants", description="One is drawn from all that have the same group.")
    weight: Annotated[int, Within(1, 100)] = Field(default=1, description="Twice the weight is twice as likely.")
    known_to: Annotated[SideId | None, Unset("Both sides")] = Field(default=None, title="Who is told that it was drawn")

    @property
    def group_key(self) -> str:
        return " ".join(self.group.casefold().split())
