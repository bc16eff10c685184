"""The figures of the two optional rules, `written_orders` and `vehicle_damage`."""

from typing import Any, Literal

from pydantic import Field

from engine.model.fields import Declared, number

Crewman = Literal["driver", "radio_operator", "commander", "gunner", "loader"]
Section = Literal[
    Crewman, "track", "wheel", "transmission", "engine", "fuel", "ammunition", "main_gun", "elevation_jam", "radiator",
    "optics", "aerial", "no_effect",
]  # fmt: skip
Aspect = Literal["front", "side", "rear", "top"]


def _modifier(default: int, title: str) -> Any:
    return number(default, title, -20, 20)


class OrderTests(Declared):
    """The test that a unit takes to adopt a new written order, and its modifiers."""

    changes: int = number(1, "Orders that a side may change in a turn", 0, 99)
    die: int = number(10, "Die rolled against morale", 2, 20)
    relayed: int = _modifier(-1, "Relayed by a leader")
    static: int = _modifier(3, "Stationary, engine off")
    halted: int = _modifier(1, "Stationary, engine running")
    halted_firing: int = _modifier(-1, "Stationary and firing")
    halted_under_fire: int = _modifier(-3, "Stationary and under fire")
    moving: int = _modifier(-1, "Moving")
    moving_firing: int = _modifier(-2, "Moving and firing")
    moving_under_fire: int = _modifier(-4, "Moving and under fire")
    most_quiet: int = number(3, "Most that quiet turns can add", 0, 20)
    aerial: int = _modifier(-1, "Aerial shot away")
    no_radio_operator: int = _modifier(-1, "Radio operator lost")


def _chart(sections: str) -> Any:
    """The field for a hit chart, from the names of its sections with spaces between."""
    return Field(
        default=tuple(sections.split()), min_length=1, max_length=20, description="One line for each face of the die."
    )


def _on_d6(default: int, title: str) -> Any:
    return number(default, f"{title} (d6)", 0, 7)


class VehicleDamage(Declared):
    """Where hits strike an armoured vehicle, and what they do there."""

    engine_fire: int = _on_d6(1, "An engine hit burns on this or less")
    engine_blast: int = _on_d6(6, "An engine hit reaches the fuel on this or more")
    worsening: int = number(6, "Total at which a fire or overheating grows", 2, 20)
    fatal: int = number(3, "Times that it must grow to be fatal", 1, 20)
    wheel_derails: int = _on_d6(6, "A wheel hit derails the track on this or more")
    track_derails: int = _on_d6(2, "A track hit only derails on this or less")
    refit: int = _on_d6(6, "A derailed track is refitted on this or more")
    jammed_range: int = number(2, "Range of a jammed gun that has not fired", 1, 16)
    open_save: int = _on_d6(5, "Crew save in the open")
    soft_save: int = _on_d6(4, "Crew save in soft cover")
    hard_save: int = _on_d6(3, "Crew save in hard cover")
    enclosed_save: int = _on_d6(2, "Crew save in enclosed cover")
    least_crew: int = number(2, "Least crew that can man a vehicle", 1, 5)
    turning_needs_power: bool = Field(
        default=False,
        title="Vehicles with no power cannot turn",
        description="One that has lost a track still can, but not one whose engine or transmission is wrecked.",
    )
    front: tuple[Section, ...] = _chart(
        "track transmission transmission driver radio_operator main_gun gunner loader commander ammunition"
    )
    side: tuple[Section, ...] = _chart(
        "track wheel transmission driver engine fuel gunner commander ammunition ammunition"
    )
    rear: tuple[Section, ...] = _chart("track engine engine engine engine fuel fuel commander loader ammunition")
    top: tuple[Section, ...] = _chart(
        "engine engine fuel driver radio_operator commander gunner loader ammunition ammunition"
    )
    outside: tuple[Section, ...] = _chart(
        "track wheel elevation_jam radiator optics aerial no_effect no_effect no_effect no_effect"
    )
