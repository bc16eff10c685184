"""Close assault."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.play.dice import Dice
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.fire import Toll, destroy, roll_shots, spend
from engine.rules.tactical.gunnery import volley
from engine.rules.tactical.movement import enter, trail
from engine.rules.tactical.troops import Troop


class Melee:
    """One unit against all that hold an adjacent hex, round after round until one side is gone or panics."""

    def __init__(self, battle: Battle, dice: Dice, attacker: Troop, cell: int) -> None:
        self._battle, self._dice, self._attacker, self._cell = battle, dice, attacker, cell
        self._rules = battle.field.settings.assault

    @property
    def _defenders(self) -> list[Troop]:
        """Top unit first."""
        return self._battle.stacks.get(self._cell, [])[::-1]

    def fight(self) -> Iterator[Event]:
        battle, attacker = self._battle, self._attacker
        attacker.facing = battle.field.bearing(attacker.cell, self._cell)
        attacker.points, attacker.moved, attacker.moving, attacker.static = 0, True, True, False
        panicked = None
        for number in range(1, self._rules.rounds + 1):
            events, panicked = self._round(number)
            yield from events
            if panicked or not attacker.alive or not self._defenders:
                break
        if panicked == "defender":
            for defender in self._defenders:
                yield from self._retreat(defender)
        won, start = attacker.alive and not self._defenders, attacker.cell
        yield battle.event("assault", {"unit": attacker.id, "at": battle.where(self._cell), "won": won})
        if won:
            taken = enter(battle, attacker, self._cell)
            yield trail(battle, attacker, [start, self._cell])
            yield from taken

    def _morale(self, troop: Troop) -> int:
        return self._battle.ratings[troop.formation].morale

    def _round(self, number: int) -> tuple[list[Event], str | None]:
        """Morale checks, simultaneous fire, then panic. Returns the events and the side that panicked, if any."""
        battle, attacker, die = self._battle, self._attacker, self._rules.morale_die
        after: list[Event] = []
        checks = []
        for troop in attacker, *self._defenders:
            needs, roll = self._morale(troop) + self._rules.morale_bonus, self._dice.roll(die)
            checks.append({"unit": troop.id, "needs": needs, "roll": roll})
            if roll > needs:
                after.append(destroy(battle, troop, "morale"))
        defenders = self._defenders
        sides = {"attacker": [Toll(attacker)], "defender": [Toll(defender) for defender in defenders]}
        shots: list[Data] = []
        if attacker.alive and defenders:
            shots += self._fire(attacker, sides["defender"])
            for defender in defenders:
                shots += self._fire(defender, sides["attacker"])
            after += [
                event for tolls in sides.values() for toll in tolls if toll.kills for event in toll.settle(battle)
            ]
        panicked, panics = None, []
        for role, tolls in sides.items():
            if not panicked and attacker.alive and self._defenders and any(toll.kills for toll in tolls):
                best, roll = max(self._morale(toll.troop) for toll in tolls if toll.troop.alive), self._dice.roll(die)
                panics.append({"side": role, "needs": best, "roll": roll})
                panicked = role if roll > best else None
        facts = {
            "unit": attacker.id,
            "origin": battle.where(attacker.cell),
            "at": battle.where(self._cell),
            "round": number,
            "checks": checks,
            "shots": shots,
            "kills": sum(toll.kills for toll in sides["defender"]),
            "losses": sides["attacker"][0].kills,
            "panics": panics,
        }
        return [battle.event("melee", facts), *after], panicked

    def _fire(self, firer: Troop, tolls: list[Toll]) -> Iterator[Data]:
        """Shots that are left when one unit has nothing more to lose go on to the next."""
        fired: dict[int, int] = {}
        for toll in tolls:
            for shots in volley(self._battle.field, firer, toll.troop, 1, assault=True).shots:
                rolled = roll_shots(self._dice, shots, shots.count - fired.get(shots.rack, 0), toll)
                fired[shots.rack] = fired.get(shots.rack, 0) + len(rolled["rolls"])
                if rolled["rolls"]:
                    yield rolled | {"unit": firer.id, "target": toll.troop.id}
        spend(self._battle, self._dice, firer, fired)

    def _retreat(self, troop: Troop) -> Iterator[Event]:
        """To the legal adjacent hex that is farthest from the attacker, or to destruction if there is none."""
        battle, field = self._battle, self._battle.field
        room = field.settings.movement.stacking
        open_hexes = [
            cell
            for cell, _ in field.terrain.network(troop.mover.mobility).steps(troop.cell)
            if len(stack := battle.stacks.get(cell, [])) < room and all(other.side == troop.side for other in stack)
        ]
        if not open_hexes:
            yield destroy(battle, troop, "cut off")
            return
        cell = max(open_hexes, key=lambda cell: field.distance(self._attacker.cell, cell))
        taken = enter(battle, troop, cell)
        yield trail(battle, troop, [self._cell, cell], "retreat")
        yield from taken
