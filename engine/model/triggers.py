"""Triggers: named rules of the form "when all of this holds, do all of that", stored as data."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from engine.grid.hexes import Hex
from engine.model.fields import Data, FormationId, Is, Prose, RefersTo, SideId, Unset, Within, ZoneId
from engine.model.records import Orders, Record, Stored


class OnTurn(Stored):
    turn: Annotated[int, Within(1, 999)] = 2


class InPlace(Stored):
    """A side, and a hex or a zone or both."""

    side: SideId = ""
    at: Annotated[Hex | None, Unset("No hex")] = Field(default=None, title="Hex")
    zone: Annotated[ZoneId | None, Unset("No zone")] = None


class Losses(Stored):
    side: SideId = ""
    share: Annotated[int, Within(1, 100)] = Field(default=30, title="Share of its points (%)")


class Chance(Stored):
    percent: Annotated[int, Within(0, 100)] = Field(default=25, title="Chance each turn (%)")


class Fired(Stored):
    trigger: Annotated[str, RefersTo("triggers")] = ""


class OfFormation(Stored):
    formation: FormationId = ""


class NewOrders(OfFormation):
    orders: Orders = Orders()


class Weather(Stored):
    to: Annotated[Data, Is("environment")] = Field(default_factory=dict, title="New weather")


class Award(Stored):
    side: SideId = ""
    points: Annotated[int, Within(-9999, 9999)] = 100


class Message(Stored):
    text: Prose = ""
    side: Annotated[SideId | None, Unset("Both sides")] = Field(default=None, title="Shown to")


class Ending(Stored):
    winner: Annotated[SideId | None, Unset("As the score stands")] = None


class Clause(Stored):
    """One of its fields is set, and that is its kind."""

    one_of: ClassVar[bool] = True

    @property
    def kind(self) -> str:
        """Empty if none is set."""
        return next((name for name in type(self).model_fields if getattr(self, name) is not None), "")

    @model_serializer(mode="wrap")
    def _only_what_is_set(self, dump: SerializerFunctionWrapHandler) -> Any:
        return {
            key: value for key, value in dump(self).items() if value is not None or key not in type(self).model_fields
        }


class Condition(Clause):
    turn: OnTurn | None = Field(default=None, title="A turn has come")
    holds: InPlace | None = Field(default=None, title="A side holds a place")
    enters: InPlace | None = Field(default=None, title="A side enters a place")
    losses: Losses | None = Field(default=None, title="A side's losses reach a share")
    chance: Chance | None = Field(default=None, title="A chance comes up")
    fired: Fired | None = Field(default=None, title="Another trigger has fired")


class Effect(Clause):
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
    when: tuple[Condition, ...] = Field(default=(), title="When all of these hold")
    then: tuple[Effect, ...] = Field(default=(), title="Then")
    repeats: bool = Field(default=False, title="It can fire again, once a turn")

    def releases(self) -> Iterator[str]:
        return (effect.release.formation for effect in self.then if effect.release)
