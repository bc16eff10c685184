"""Triggers: named rules of the form "when all of this holds, do all of that", stored as data."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from engine.grid.hexes import Hex
from engine.model.fields import Data, FormationId, Is, Prose, RefersTo, SideId, Unset, Within, ZoneId
from engine.model.records import Orders, Record, Stored


class OnTurn(Stored):
    """The turn that a condition waits for."""

    turn: Annotated[int, Within(1, 999)] = 2


class InPlace(Stored):
    """A side, and a hex or a zone or both."""

    side: SideId = ""
    at: Annotated[Hex | None, Unset("No hex")] = Field(default=None, title="Hex")
    zone: Annotated[ZoneId | None, Unset("No zone")] = None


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


class Condition(Clause):
    """Something that must hold for a trigger to fire. Just one of its fields is set."""

    turn: OnTurn | None = Field(default=None, title="A turn has come")
    holds: InPlace | None = Field(default=None, title="A side holds a place")
    enters: InPlace | None = Field(default=None, title="A side enters a place")
    losses: Losses | None = Field(default=None, title="A side's losses reach a share")
    chance: Chance | None = Field(default=None, title="A chance comes up")
    fired: Fired | None = Field(default=None, title="Another trigger has fired")


class Effect(Clause):
    """Something that a trigger does when it fires. Just one of its fields is set."""

    release: OfFormation | None = Field(default=None, title="Release a formation")
    withdraw: OfFormation | None = Field(default=None, title="Withdraw a formation")
    orders: NewOrders | None = Field(default=None, title="Give a formation new orders")
    weather: Weather | None = Field(default=None, title="Change the weather")
    points: Award | None = Field(default=None, title="Award points")
    message: Message | None = Field(default=None, title="Show a message")
    end: Ending | None = Field(default=None, title="End the game")


CONDITIONS = tuple(Condition.model_fields)
EFFECTS = tuple(Effect.model_fields)


class Trigger(Record):
    """A special rule: when all of its conditions hold, its effects happen."""

    when: tuple[Condition, ...] = Field(default=(), title="When all of these hold")
    then: tuple[Effect, ...] = Field(default=(), title="Then")
    repeats: bool = Field(default=False, title="It can fire again, once a turn")

    def releases(self) -> Iterator[str]:
        """The ids of the formations that it releases."""
        return (effect.release.formation for effect in self.then if effect.release)
