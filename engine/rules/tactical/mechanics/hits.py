"""The rule `vehicle_damage`: what a hit does to one vehicle, and how its damage goes on from turn to turn."""

from dataclasses import replace

from engine.play.dice import Dice
from engine.rules.tactical.schema.options import Aspect, Section, VehicleDamage
from engine.rules.tactical.state.vehicles import Damage

_HULL = ("driver", "radio_operator")
_TURRET = ("commander", "gunner", "loader")
_TAKING_OVER = 2
"""The rest of this turn and all of the next."""


class Hit:
    """The fate of one vehicle. Afterwards `vehicle` is None if it is destroyed, and `rolls` tell how it went."""

    def __init__(self, rules: VehicleDamage, dice: Dice, vehicle: Damage) -> None:
        self._rules = rules
        self._dice = dice
        self.vehicle: Damage | None = vehicle
        self.rolls: list[list[str | int]] = []
        """Each as what was rolled for, the roll and its result."""

    def _note(self, subject: str, roll: int, result: str, **changes: object) -> None:
        self.rolls.append([subject, roll, result])
        if self.vehicle:
            self.vehicle = None if result == "destroyed" else replace(self.vehicle, **changes)  # type: ignore[arg-type]

    def strike(self, aspect: Aspect, penetrates: bool, last_range: int) -> Section:
        chart: tuple[Section, ...] = getattr(self._rules, aspect if penetrates else "outside")
        roll = self._dice.roll(len(chart))
        section = "no_effect" if chart[roll - 1] == "radiator" and aspect == "front" else chart[roll - 1]
        self._note(f"{aspect} section" if penetrates else "outside", roll, section)
        self.vehicle = self.vehicle and self._section(self.vehicle, section, last_range)
        return section

    def _section(self, vehicle: Damage, section: Section, last_range: int) -> Damage | None:
        rules = self._rules
        match section:
            case "fuel" | "ammunition":
                return None
            case "main_gun":
                return replace(vehicle, gun_out=True)
            case "elevation_jam":
                return replace(vehicle, jammed_at=vehicle.jammed_at or last_range or rules.jammed_range)
            case "radiator":
                return replace(vehicle, heat_rolls=vehicle.heat_rolls or 0)
            case "optics":
                return replace(vehicle, optics=True)
            case "aerial":
                return replace(vehicle, aerial=True)
            case "engine":
                self._engine(vehicle)
            case "wheel":
                self._wheel(vehicle)
            case "track":
                derails = (roll := self._dice.roll(6)) <= rules.track_derails
                self._note(
                    "track",
                    roll,
                    "derailed" if derails else "shattered",
                    **{"derailed" if derails else "wrecked_drive": True},
                )
            case "transmission":
                saves = dict.fromkeys(_HULL, rules.open_save) | dict.fromkeys(_TURRET, rules.enclosed_save)
                return self._crew(replace(vehicle, wrecked_drive=True), saves)
            case "driver" | "radio_operator":
                saves = dict.fromkeys(_HULL, rules.soft_save) | dict.fromkeys(_TURRET, rules.hard_save)
                return self._crew(vehicle, saves, section)
            case "commander" | "gunner" | "loader":
                saves = dict.fromkeys(_HULL, rules.hard_save) | dict.fromkeys(_TURRET, rules.open_save)
                return self._crew(vehicle, saves, section)
        return self.vehicle

    def _engine(self, vehicle: Damage) -> None:
        roll = self._dice.roll(6)
        if roll >= self._rules.engine_blast:
            self._note("engine", roll, "destroyed")
        elif roll <= self._rules.engine_fire:
            self._note("engine", roll, "fire", wrecked_drive=True, fire_rolls=vehicle.fire_rolls or 0)
        else:
            self._note("engine", roll, "immobilised", wrecked_drive=True)

    def _wheel(self, vehicle: Damage) -> None:
        roll = self._dice.roll(6)
        if roll >= self._rules.wheel_derails:
            self._note("wheel", roll, "derailed", derailed=True)
        else:
            self._note("wheel", roll, "jammed" if roll == 1 else "blown off", wheels_lost=vehicle.wheels_lost + 1)

    def _crew(self, vehicle: Damage, saves: dict[str, int], struck: str = "") -> Damage | None:
        """The man at the position struck dies, and each other must roll his save or more."""
        killed = []
        for man, save in saves.items():
            if man == struck and man not in vehicle.dead:
                killed.append(man)
            elif man not in vehicle.dead:
                roll = self._dice.roll(6)
                self.rolls.append([f"{man} saves on {save}", roll, "saved" if roll >= save else "killed"])
                killed += [man] * (roll < save)
        if len(saves) - len(vehicle.dead) - len(killed) < self._rules.least_crew:
            return None
        return replace(
            vehicle,
            dead=(*vehicle.dead, *killed),
            no_driver=_TAKING_OVER if "driver" in killed else vehicle.no_driver,
            no_gunner=_TAKING_OVER if "gunner" in killed else vehicle.no_gunner,
        )

    def pass_turn(self, moved: bool, quiet: bool) -> None:
        """At the start of a turn, given what its unit did in the last."""
        if not (vehicle := self.vehicle):
            return
        moved &= not vehicle.immobile
        self.vehicle = replace(
            vehicle, no_driver=max(vehicle.no_driver - 1, 0), no_gunner=max(vehicle.no_gunner - 1, 0)
        )
        if vehicle.derailed and quiet:
            refitted = (roll := self._dice.roll(6)) >= self._rules.refit
            self._note("track", roll, "refitted" if refitted else "still derailed", derailed=not refitted)
        if vehicle.heat_rolls is not None and moved:
            self._overheat(vehicle.heat_rolls, vehicle.strikes)
        elif vehicle.heat_rolls is not None:
            strikes = max(vehicle.strikes - 1, 0)
            self.vehicle = replace(self.vehicle, strikes=strikes, heat_rolls=vehicle.heat_rolls if strikes else None)
        if vehicle.fire_rolls is not None:
            self._burn(vehicle.fire_rolls, vehicle.fire_increases)

    def _burn(self, rolls: int, increases: int) -> None:
        subject = f"fire at +{rolls}"
        roll = self._dice.roll(6)
        if roll == 1:
            self._note(subject, roll, "goes out", fire_rolls=None, fire_increases=0)
        elif roll + rolls < self._rules.worsening:
            self._note(subject, roll, "burns on", fire_rolls=rolls + 1)
        else:
            result = "destroyed" if increases + 1 >= self._rules.fatal else "increases"
            self._note(subject, roll, result, fire_rolls=rolls + 1, fire_increases=increases + 1)

    def _overheat(self, rolls: int, strikes: int) -> None:
        subject = f"overheating at +{rolls}"
        roll = self._dice.roll(6)
        if roll == 1:
            self._note(subject, roll, "cools", heat_rolls=None, strikes=0)
        elif roll + rolls < self._rules.worsening:
            self._note(subject, roll, "runs hot", heat_rolls=rolls + 1)
        elif strikes + 1 < self._rules.fatal:
            self._note(subject, roll, "strike", heat_rolls=rolls + 1, strikes=strikes + 1)
        else:
            self._note(subject, roll, "seizes", heat_rolls=None, strikes=strikes + 1, wrecked_drive=True)
