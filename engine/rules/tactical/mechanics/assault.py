"""Close assault."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.mechanics.fire import note_fire, roll_shots
from engine.rules.tactical.mechanics.gunnery import volley
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import PendingLosses, abandon, destroy
from engine.rules.tactical.mechanics.movement import enter, trail
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


class Melee:
    """One unit against all that hold an adjacent hex, round after round until one side is gone, panics or runs dry."""

    def __init__(self, state: TacticalState, attacker: TacticalUnit, cell: int) -> None:
        self._state = state
        self._dice = state.dice
        self._attacker = attacker
        self._cell = cell
        self._rules = state.field.settings.assault

    @property
    def _defenders(self) -> list[TacticalUnit]:
        """Top unit first."""
        return self._state.stacks.get(self._cell, [])[::-1]

    def fight(self) -> Iterator[Event]:
        state = self._state
        attacker = self._attacker
        attacker.facing = state.field.bearing(attacker.cell, self._cell)
        attacker.points = 0
        attacker.moved = True
        attacker.moving = True
        attacker.static = False
        state.chronicle.engage([attacker], self._defenders)
        yield from abandon(state, attacker)
        yield from reveal(state, [*state.stacks.get(attacker.cell, []), *self._defenders])
        for helicopter in [defender for defender in self._defenders if defender.flying]:
            yield from self._retreat(helicopter)
        beaten = None
        for number in range(1, self._rules.rounds + 1):
            if beaten or not attacker.alive or not self._defenders or (beaten := self._dry()):
                break
            events, beaten = self._round(number)
            yield from events
        if beaten == "defender":
            for defender in self._defenders:
                yield from self._retreat(defender)
        won = attacker.alive and not self._defenders
        start = attacker.cell
        yield state.public("assault", {"unit": attacker.id, "at": state.coordinates(self._cell), "won": won})
        if won:
            taken = enter(state, attacker, self._cell)
            yield trail(state, attacker, [start, self._cell])
            yield from taken

    def _dry(self) -> str | None:
        """The side that has weapons, but no ammunition for any of them."""
        for role, units in ("attacker", [self._attacker]), ("defender", self._defenders):
            if any(unit.weapons for unit in units) and not any(unit.armed() for unit in units):
                return role
        return None

    def _morale(self, unit: TacticalUnit) -> int:
        return self._state.morale[unit.formation]

    def _round(self, number: int) -> tuple[list[Event], str | None]:
        """Morale checks, simultaneous fire, then panic. Returns the events and the side that panicked, if any."""
        state = self._state
        attacker = self._attacker
        die = self._rules.morale_die
        after: list[Event] = []
        checks = []
        for unit in attacker, *self._defenders:
            needs = self._morale(unit) + self._rules.morale_bonus
            roll = self._dice.roll(die)
            checks.append({"unit": unit.id, "needs": needs, "roll": roll})
            if roll > needs:
                after += destroy(state, unit, "morale")
        defenders = self._defenders
        sides = {
            "attacker": [PendingLosses(state, attacker)],
            "defender": [PendingLosses(state, defender) for defender in defenders],
        }
        shots: list[Data] = []
        if attacker.alive and defenders:
            shots += self._fire(attacker, sides["defender"])
            for defender in defenders:
                shots += self._fire(defender, sides["attacker"])
            after += [event for tolls in sides.values() for toll in tolls for event in toll.settle()]
        panicked = None
        panics = []
        for role, tolls in sides.items():
            if not panicked and attacker.alive and self._defenders and any(toll.kills for toll in tolls):
                best = max(self._morale(toll.unit) for toll in tolls if toll.unit.alive)
                roll = self._dice.roll(die)
                panics.append({"side": role, "needs": best, "roll": roll})
                panicked = role if roll > best else None
        facts = {
            "unit": attacker.id,
            "origin": state.coordinates(attacker.cell),
            "at": state.coordinates(self._cell),
            "round": number,
            "checks": checks,
            "shots": shots,
            "kills": sum(toll.kills for toll in sides["defender"]),
            "losses": sides["attacker"][0].kills,
            "panics": panics,
        }
        return [state.public("melee", facts), *after], panicked

    def _fire(self, firer: TacticalUnit, tolls: list[PendingLosses]) -> Iterator[Data]:
        """Shots that are left when one unit has nothing more to lose go on to the next."""
        fired: dict[tuple[int, float], int] = {}
        for toll in tolls:
            toll.unit.shot_at = True
            for shots in volley(self._state.field, firer, toll.unit, 1, assault=True).shots:
                gone = fired.get((shots.rack, shots.basic), 0)
                rolled = roll_shots(self._state, shots, shots.number - gone, toll, 1, "side")
                fired[shots.rack, shots.basic] = gone + len(rolled["rolls"])
                if rolled["rolls"]:
                    yield rolled | {"unit": firer.id, "target": toll.unit.id}
        note_fire(self._state, firer, (rack for rack, _ in fired), 1)
        firer.volleys += bool(fired)

    def _retreat(self, unit: TacticalUnit) -> Iterator[Event]:
        """To the legal adjacent hex that is farthest from the attacker, or to destruction if there is none."""
        state = self._state
        field = self._state.field
        room = field.settings.movement.stacking
        open_hexes = [
            cell
            for cell, _ in field.steps(unit.mover.mobility)(unit.cell)
            if len(stack := state.stacks.get(cell, [])) < room and all(other.side == unit.side for other in stack)
        ]
        if not open_hexes or unit.is_stuck:
            yield from destroy(state, unit, "cut off")
            return
        yield from abandon(state, unit)
        cell = max(open_hexes, key=lambda cell: field.distance(self._attacker.cell, cell))
        taken = enter(state, unit, cell)
        yield trail(state, unit, [self._cell, cell], "retreat")
        yield from taken
