"""What a unit is made of."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.model.fields import Declared, RefersTo, Sheet, Unset, number, optional
from engine.play.views import Symbol
from engine.rules.operational.schema.schedules import WEATHERS
from engine.rules.operational.schema.settings import MovementType, WholeNumbers

MOST_STEPS = 4
Ability = Literal["recon", "entrench", "detachment", "repair", "build", "truck", "rail", "ship"]
Mode = Literal["land", "amphibious", "truck", "rail"]
BURST_LEVELS = "none", "minimum", "reduced", "maximum"
"""The names of the sizes of a truck's burst, by level."""
_Allowances = Annotated[tuple[Annotated[float, Field(ge=0, le=999)], ...], Field(min_length=4, max_length=4)]
_Bursts = Annotated[WholeNumbers, Field(min_length=3, max_length=3)]


class Guns(Declared):
    """A unit's artillery."""

    range: int = number(3, "Range", 1, 20)
    attack: int = number(2, "Shifts in attack", 0, 3, "A ship with none only bombards.")
    defence: int = number(1, "Shifts in defence", 0, 3)
    bombard: Annotated[int | None, optional("It cannot", 1, 6)] = Field(default=5, title="Hits a strongpoint on")
    interdicts: bool = Field(default=False, title="It can interdict")


class Truck(Declared):
    """How a unit carries supply: it traces a line to a source, and then supplies the hexes of its burst."""

    trace: MovementType = Field(default="supply", title="Traces as")
    burst: MovementType = Field(default="leg", title="Bursts as")
    maximum_under: int = number(15, "Maximum burst if the trace is under", 0, 999)
    reduced_under: int = number(30, "Reduced burst if it is under", 0, 999)
    crates: int = number(1, "Emergency crates", 0, 9)
    transfer: bool = Field(default=False, title="It supplies other trucks")
    replacements: bool = Field(default=True, title="It passes on replacements")
    allowances: Annotated[
        tuple[_Allowances, _Allowances], Sheet(("Good air", "Poor air"), ("25%", "50%", "75%", "100%"))
    ] = Field(default=((10.0, 20.0, 30.0, 40.0), (7.5, 15.0, 22.5, 30.0)), title="OPs for its trace, by supply level")
    bursts: Annotated[
        tuple[_Bursts, _Bursts, _Bursts, _Bursts],
        Sheet(tuple(map(str.capitalize, WEATHERS)), ("Min.", "Reduced", "Max.")),
    ] = Field(default=((4, 8, 12),) * 4, title="OPs for its burst")


class Definition(Declared):
    """A type of unit."""

    role: Literal["combat", "artillery", "ship", "support", "supply"] = Field(default="combat", title="Class")
    symbol: Symbol = "infantry"
    size: Literal["company", "battalion", "regiment", "brigade", "division"] = "regiment"
    quality: Literal["elite", "standard", "substandard"] = "standard"
    attack: WholeNumbers = Field(default=(2, 4, 6), max_length=MOST_STEPS, title="Attack at 1, 2… steps")
    defence: WholeNumbers = Field(
        default=(4, 6, 8), min_length=1, max_length=MOST_STEPS, title="Defence at 1, 2… steps",
        description="It has as many steps as there are figures here.",
    )  # fmt: skip
    shock: int = number(0, "Shock", 0, 4)
    anti_shock: int = number(0, "Anti-shock", 0, 4)
    bullets: int = number(2, "Bullets", 1, 4)
    points: int = number(30, "Points", 0, 9999, "The enemy scores them by destroying it.")
    movement: Literal["tracked", "wheeled", "leg", "horse", "motorised_leg"] = "leg"
    basic: int = number(4, "Basic OPs", 0, 99)
    capacity: int = number(10, "Regular capacity", 0, 99)
    extended: int = number(16, "Extended capacity", 0, 99, "With no more than the regular, it cannot extend its move.")
    resupply: int = number(8, "Resupply value", 0, 99)
    most_reserve: int = number(20, "Reserve, at most", 0, 999)
    replacements: Literal["none", "infantry", "mechanised"] = "infantry"
    timed: int = number(0, "Timed replacements", 0, 9)
    delay: int = number(4, "Their delay", 1, 99)
    abilities: tuple[Ability, ...] = ("entrench", "truck", "rail", "ship")
    entrenchment: int = number(25, "Defence when dug in (+%)", 0, 300)
    own_integrity: Annotated[int | None, optional("Its division's", 0, 200)] = Field(
        default=None, title="Bonus for integrity (+%)"
    )
    demolition: Annotated[int | None, optional("Usual", 1, 6)] = Field(
        default=None, title="Blows a bridge on", description="Usually a combat unit needs 4, and others cannot try."
    )
    flak: Annotated[int | None, optional("None", 0, 9)] = Field(default=None, title="Flak range")
    anti_partisan: Annotated[int | None, optional("None", 0, 9)] = Field(default=None, title="Anti-partisan range")
    guns: Guns | None = Field(default=None, title="It has artillery")
    truck: Truck | None = Field(default=None, title="It carries supply")

    @model_validator(mode="after")
    def _has_an_attack_for_each_step(self) -> Self:
        if self.role == "combat" and len(self.attack) != len(self.defence):
            raise ValueError("a combat unit needs as many figures for attack as for defence")
        return self


class Evolution(Declared):
    """When a unit turns into another type, and into which."""

    turn: int = number(2, "On turn", 1, 999, "Or as soon after it as the rest allows.")
    into: Annotated[str, RefersTo("definitions")] = ""
    trigger: Annotated[str | None, RefersTo("triggers"), Unset("No trigger")] = Field(
        default=None, title="Not until this has fired"
    )
    out_of_line: bool = Field(default=False, title="Only in supply, with no enemy adjacent")
    full_strength: bool = Field(default=False, title="Its losses are made good")


class UnitSetup(Definition):
    """A unit of a scenario: its type, and the condition in which it starts."""

    steps: Annotated[int | None, optional("Full", 1, MOST_STEPS)] = Field(default=None, title="Starting steps")
    reserve: Annotated[int | None, optional("Full", 0, 999)] = Field(default=None, title="Starting reserve")
    mode: Mode = Field(default="land", title="Starts or arrives")
    entrenched: bool = Field(default=False, title="Starts entrenched")
    attached: bool = Field(default=False, title="It is no part of its division's integrity")
    evolution: Annotated[Evolution | None, Unset("Never")] = Field(default=None, title="It turns into another unit")
    later_evolutions: tuple[Evolution, ...] = Field(default=(), title="And then into these, in order")

    @property
    def evolutions(self) -> tuple[Evolution, ...]:
        """All its changes of type, in order."""
        return (self.evolution, *self.later_evolutions) if self.evolution else self.later_evolutions

    @property
    def starting_steps(self) -> int:
        full_steps = len(self.defence)
        return min(self.steps or full_steps, full_steps)
