"""Close assault."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.fire import note_fire, roll_shots
from engine.rules.tactical.gunnery import volley
from engine.rules.tactical.hiding import reveal
from engine.rules.tactical.losses import Toll, abandon, destroy
from engine.rules.tactical.movement import enter, trail
from engine.rules.tactical.troops import Troop


class Melee:
    """One unit against all that hold an adjacent hex, round after round until one side is gone, panics or runs dry."""

    def __init__(self, battle: Battle, attacker: Troop, cell: int) -> None:
        self._battle, self._dice, self._attacker, self._cell = battle, battle.dice, attacker, cell
        self._rules = battle.field.settings.assault

    @property
    def _defenders(self) -> list[Troop]:
        """Top unit first."""
        return self._battle.stacks.get(self._cell, [])[::-1]

    def fight(self) -> Iterator[Event]:
        battle, attacker = self._battle, self._attacker
        attacker.facing = battle.field.bearing(attacker.cell, self._cell)
        attacker.points, attacker.moved, attacker.moving, attacker.static = 0, True, True, False
        battle.chronicle.engage([attacker], self._defenders)
        yield from abandon(battle, attacker)
        yield from reveal(battle, [*battle.stacks.get(attacker.cell, []), *self._defenders])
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
        won, start = attacker.alive and not self._defenders, attacker.cell
        yield battle.public("assault", {"unit": attacker.id, "at": battle.coordinates(self._cell), "won": won})
        if won:
            taken = enter(battle, attacker, self._cell)
            yield trail(battle, attacker, [start, self._cell])
            yield from taken

    def _dry(self) -> str | None:
        """The side that has weapons, but no ammunition for any of them."""
        for role, troops in ("attacker", [self._attacker]), ("defender", self._defenders):
            if any(troop.weapons for troop in troops) and not any(troop.armed() for troop in troops):
                return role
        return None

    def _morale(self, troop: Troop) -> int:
        return self._battle.morale[troop.formation]

    def _round(self, number: int) -> tuple[list[Event], str | None]:
        """Morale checks, simultaneous fire, then panic. Returns the events and the side that panicked, if any."""
        battle, attacker, die = self._battle, self._attacker, self._rules.morale_die
        after: list[Event] = []
        checks = []
        for troop in attacker, *self._defenders:
            needs, roll = self._morale(troop) + self._rules.morale_bonus, self._dice.roll(die)
            checks.append({"unit": troop.id, "needs": needs, "roll": roll})
            if roll > needs:
                after += destroy(battle, troop, "morale")
        defenders = self._defenders
        sides = {"attacker": [Toll(battle, attacker)], "defender": [Toll(battle, defender) for defender in defenders]}
        shots: list[Data] = []
        if attacker.alive and defenders:
            shots += self._fire(attacker, sides["defender"])
            for defender in defenders:
                shots += self._fire(defender, sides["attacker"])
            after += [event for tolls in sides.values() for toll in tolls for event in toll.settle()]
        panicked, panics = None, []
        for role, tolls in sides.items():
            if not panicked and attacker.alive and self._defenders and any(toll.kills for toll in tolls):
                best, roll = max(self._morale(toll.troop) for toll in tolls if toll.troop.alive), self._dice.roll(die)
                panics.append({"side": role, "needs": best, "roll": roll})
                panicked = role if roll > best else None
        facts = {
            "unit": attacker.id,
            "origin": battle.coordinates(attacker.cell),
            "at": battle.coordinates(self._cell),
            "round": number,
            "checks": checks,
            "shots": shots,
            "kills": sum(toll.kills for toll in sides["defender"]),
            "losses": sides["attacker"][0].kills,
            "panics": panics,
        }
        return [battle.public("melee", facts), *after], panicked

    def _fire(self, firer: Troop, tolls: list[Toll]) -> Iterator[Data]:
        """Shots that are left when one unit has nothing more to lose go on to the next."""
        fired: dict[tuple[int, float], int] = {}
        for toll in tolls:
            toll.troop.shot_at = True
            for shots in volley(self._battle.field, firer, toll.troop, 1, assault=True).shots:
                gone = fired.get((shots.rack, shots.basic), 0)
                rolled = roll_shots(self._battle, shots, shots.number - gone, toll, 1, "side")
                fired[shots.rack, shots.basic] = gone + len(rolled["rolls"])
                if rolled["rolls"]:
                    yield rolled | {"unit": firer.id, "target": toll.troop.id}
        note_fire(self._battle, firer, (rack for rack, _ in fired), 1)
        firer.volleys += bool(fired)

    def _retreat(self, troop: Troop) -> Iterator[Event]:
        """To the legal adjacent hex that is farthest from the attacker, or to destruction if there is none."""
        battle, field = self._battle, self._battle.field
        room = field.settings.movement.stacking
        open_hexes = [
            cell
            for cell, _ in field.steps(troop.mover.mobility)(troop.cell)
            if len(stack := battle.stacks.get(cell, [])) < room and all(other.side == troop.side for other in stack)
        ]
        if not open_hexes or troop.is_stuck:
            yield from destroy(battle, troop, "cut off")
            return
        yield from abandon(battle, troop)
        cell = max(open_hexes, key=lambda cell: field.distance(self._attacker.cell, cell))
        taken = enter(battle, troop, cell)
        yield trail(battle, troop, [self._cell, cell], "retreat")
        yield from taken
