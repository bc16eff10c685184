"""The rule `vehicle_damage`: what a hit does to one vehicle, and how its damage goes on from turn to turn."""

from dataclasses import replace

from engine.play.dice import Dice
from engine.rules.tactical.schema.options import Aspect, Section, VehicleDamage
from engine.rules.tactical.state.vehicles import Damage

_HULL = ("driver", "radio_operator")
_TURRET = ("commander", "gunner", "loader")
_TAKING_OVER = 2
"""The starts of turns before a dead driver or gunner is replaced: the rest of this turn and all of the next."""


class VehicleFate:
    """Rolls for one vehicle. A method that is given it returns it as it is afterwards, or None if destroyed."""

    def __init__(self, rules: VehicleDamage, dice: Dice) -> None:
        self._rules = rules
        self._dice = dice
        self.rolls: list[list[str | int]] = []
        """Each as what was rolled for, the roll and its result."""

    def _note(self, subject: str, roll: int, result: str) -> None:
        self.rolls.append([subject, roll, result])

    def roll_section(self, aspect: Aspect, penetrates: bool) -> Section:
        """Find where a hit strikes. The radiator cannot be hit from the front."""
        chart: tuple[Section, ...] = getattr(self._rules, aspect if penetrates else "outside")
        roll = self._dice.roll(len(chart))
        section = chart[roll - 1]
        if section == "radiator" and aspect == "front":
            section = "no_effect"
        self._note(f"{aspect} section" if penetrates else "outside", roll, section)
        return section

    def strike(self, vehicle: Damage, section: Section, last_range: int) -> Damage | None:
        """Apply a hit to a section. A gun jams at `last_range`, the range at which it last fired."""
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
                return self._hit_engine(vehicle)
            case "wheel":
                return self._hit_wheel(vehicle)
            case "track":
                return self._hit_track(vehicle)
            case "transmission":
                return self._hit_crew(self._without_power(vehicle), rules.open_save, rules.enclosed_save)
            case "driver" | "radio_operator":
                return self._hit_crew(vehicle, rules.soft_save, rules.hard_save, struck=section)
            case "commander" | "gunner" | "loader":
                return self._hit_crew(vehicle, rules.hard_save, rules.open_save, struck=section)
        return vehicle

    def _without_power(self, vehicle: Damage) -> Damage:
        return replace(vehicle, wrecked_drive=True, powerless=self._rules.turning_needs_power)

    def _hit_engine(self, vehicle: Damage) -> Damage | None:
        roll = self._dice.roll(6)
        if roll >= self._rules.engine_blast:
            self._note("engine", roll, "destroyed")
            return None
        if roll <= self._rules.engine_fire:
            self._note("engine", roll, "fire")
            return replace(self._without_power(vehicle), fire_rolls=vehicle.fire_rolls or 0)
        self._note("engine", roll, "immobilised")
        return self._without_power(vehicle)

    def _hit_wheel(self, vehicle: Damage) -> Damage:
        roll = self._dice.roll(6)
        if roll >= self._rules.wheel_derails:
            self._note("wheel", roll, "derailed")
            return replace(vehicle, derailed=True)
        self._note("wheel", roll, "jammed" if roll == 1 else "blown off")
        return replace(vehicle, wheels_lost=vehicle.wheels_lost + 1)

    def _hit_track(self, vehicle: Damage) -> Damage:
        roll = self._dice.roll(6)
        if roll <= self._rules.track_derails:
            self._note("track", roll, "derailed")
            return replace(vehicle, derailed=True)
        self._note("track", roll, "shattered")
        return replace(vehicle, wrecked_drive=True)

    def _hit_crew(self, vehicle: Damage, hull_save: int, turret_save: int, struck: str = "") -> Damage | None:
        """The man at the position struck dies, and each other must roll his save or more."""
        saves = dict.fromkeys(_HULL, hull_save) | dict.fromkeys(_TURRET, turret_save)
        killed = []
        for man, save in saves.items():
            if man in vehicle.dead:
                continue
            if man == struck:
                killed.append(man)
                continue
            roll = self._dice.roll(6)
            self._note(f"{man} saves on {save}", roll, "saved" if roll >= save else "killed")
            if roll < save:
                killed.append(man)
        survivors = len(saves) - len(vehicle.dead) - len(killed)
        if survivors < self._rules.least_crew:
            return None
        return replace(
            vehicle,
            dead=(*vehicle.dead, *killed),
            no_driver=_TAKING_OVER if "driver" in killed else vehicle.no_driver,
            no_gunner=_TAKING_OVER if "gunner" in killed else vehicle.no_gunner,
        )

    def pass_turn(self, vehicle: Damage, moved: bool, quiet: bool) -> Damage | None:
        """Let damage run its course at the start of a turn, given what the vehicle's unit did in the last."""
        drove = moved and not vehicle.immobile
        vehicle = replace(vehicle, no_driver=max(vehicle.no_driver - 1, 0), no_gunner=max(vehicle.no_gunner - 1, 0))
        if vehicle.derailed and quiet:
            vehicle = self._refit_track(vehicle)
        if vehicle.heat_rolls is not None and drove:
            vehicle = self._overheat(vehicle, vehicle.heat_rolls)
        elif vehicle.heat_rolls is not None:
            strikes = max(vehicle.strikes - 1, 0)
            vehicle = replace(vehicle, strikes=strikes, heat_rolls=vehicle.heat_rolls if strikes else None)
        if vehicle.fire_rolls is not None:
            return self._burn(vehicle, vehicle.fire_rolls)
        return vehicle

    def _refit_track(self, vehicle: Damage) -> Damage:
        roll = self._dice.roll(6)
        refitted = roll >= self._rules.refit
        self._note("track", roll, "refitted" if refitted else "still derailed")
        return replace(vehicle, derailed=not refitted)

    def _burn(self, vehicle: Damage, earlier_rolls: int) -> Damage | None:
        subject = f"fire at +{earlier_rolls}"
        roll = self._dice.roll(6)
        if roll == 1:
            self._note(subject, roll, "goes out")
            return replace(vehicle, fire_rolls=None, fire_increases=0)
        if roll + earlier_rolls < self._rules.worsening:
            self._note(subject, roll, "burns on")
            return replace(vehicle, fire_rolls=earlier_rolls + 1)
        increases = vehicle.fire_increases + 1
        if increases < self._rules.fatal:
            self._note(subject, roll, "increases")
            return replace(vehicle, fire_rolls=earlier_rolls + 1, fire_increases=increases)
        self._note(subject, roll, "destroyed")
        return None

    def _overheat(self, vehicle: Damage, earlier_rolls: int) -> Damage:
        subject = f"overheating at +{earlier_rolls}"
        roll = self._dice.roll(6)
        if roll == 1:
            self._note(subject, roll, "cools")
            return replace(vehicle, heat_rolls=None, strikes=0)
        if roll + earlier_rolls < self._rules.worsening:
            self._note(subject, roll, "runs hot")
            return replace(vehicle, heat_rolls=earlier_rolls + 1)
        strikes = vehicle.strikes + 1
        if strikes < self._rules.fatal:
            self._note(subject, roll, "strike")
            return replace(vehicle, heat_rolls=earlier_rolls + 1, strikes=strikes)
        self._note(subject, roll, "seizes")
        return replace(self._without_power(vehicle), heat_rolls=None, strikes=strikes)
