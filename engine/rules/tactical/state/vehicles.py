"""What is wrong with one armoured vehicle, under the rule `vehicle_damage`."""

from dataclasses import dataclass
from operator import not_
from typing import Annotated

from pydantic import ConfigDict, Field, with_config

from engine.model.words import counted


@with_config(ConfigDict(serialize_by_alias=True))
@dataclass(frozen=True, slots=True)
class Damage:
    """One damaged vehicle. Each field is stored under its name, so one that is renamed needs that as its alias."""

    unit_type: Annotated[str, Field(alias="kit")]
    """The id of its type."""
    wrecked_drive: bool = False
    """Whether it will never move again."""
    powerless: Annotated[bool, Field(exclude_if=not_)] = False
    """Whether it cannot even turn, which happens only under `turning_needs_power`."""
    derailed: bool = False
    wheels_lost: int = 0
    fire_rolls: int | None = None
    """How often its fire has been rolled for, or None if it is not burning."""
    fire_increases: int = 0
    heat_rolls: int | None = None
    """Likewise for an overheating engine."""
    strikes: int = 0
    """How often the overheating has grown worse."""
    gun_out: bool = False
    jammed_at: int = 0
    """The only range at which its main gun can fire, or 0."""
    optics: bool = False
    aerial: bool = False
    """Whether these are broken."""
    dead: tuple[str, ...] = ()
    """The crewmen who have been killed."""
    no_driver: int = 0
    no_gunner: int = 0
    """For each, the starts of turns that must pass before somebody takes over."""

    @property
    def immobile(self) -> bool:
        return self.wrecked_drive or self.derailed or self.no_driver > 0

    def speed(self, undamaged: int) -> int:
        """Its speed, which is halved for each wheel lost."""
        return max(1, undamaged >> self.wheels_lost)

    def can_fire_gun(self, distance: int) -> bool:
        return not self.gun_out and not self.no_gunner and self.jammed_at in (0, distance)

    def words(self) -> str:
        """All its faults, for a report."""
        faults = {
            f"on fire ({counted(self.fire_increases, 'increase')})": self.fire_rolls is not None,
            "immobilised": self.wrecked_drive,
            "cannot turn": self.powerless,
            "track derailed": self.derailed,
            f"{counted(self.wheels_lost, 'wheel')} lost": self.wheels_lost,
            f"overheating ({counted(self.strikes, 'strike')})": self.heat_rolls is not None,
            "main gun out": self.gun_out,
            f"gun jammed at range {self.jammed_at}": self.jammed_at,
            "optics broken": self.optics,
            "aerial gone": self.aerial,
            f"{', '.join(self.dead).replace('_', ' ')} killed": self.dead,
        }
        return "; ".join(fault for fault, holds in faults.items() if holds).capitalize() or "Sound"
