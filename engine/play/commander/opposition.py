"""What the enemy could bring against each key point, and when. Those unseen are spread over where they could be."""

from typing import NamedTuple

from engine.play.commander.picture import KnownUnit, Picture
from engine.play.commander.stakes import Stakes

_IN_HIS_POINTS = 0.75
"""The share of the unseen enemy that is taken to be in the key points that he holds, if he holds any."""
_AVOIDING = 4
"""The detour, in hexes, that avoiding an enemy as strong as a whole force is worth, for each tenth of it."""


class Strength(NamedTuple):
    attack: float = 0
    defence: float = 0
    value: float = 0

    def times(self, share: float) -> "Strength":
        return Strength(self.attack * share, self.defence * share, self.value * share)

    def plus(self, other: "Strength | KnownUnit") -> "Strength":
        return Strength(self.attack + other.attack, self.defence + other.defence, self.value + other.value)


_NOBODY = Strength()


class _Body(NamedTuple):
    """The enemy in one area."""

    cell: int
    strength: Strength
    pace: float
    head_start: int = 0
    """For how many turns it may have been on its way, unseen."""


class _Arrival(NamedTuple):
    """How one body bears on one key point."""

    turns: float
    share: float
    """How much of it is taken to be meant for this point, rather than another."""
    body: _Body


def by_then(turns: float, deadline: float) -> float:
    """The chance of being somewhere by a deadline, for a unit that should need so many turns."""
    chance = deadline - turns + 0.5
    if chance >= 1:
        return 1
    return chance if chance > 0 else 0


class Opposition:
    """The enemy, as a few bodies, each with its time to every key point."""

    def __init__(self, picture: Picture, stakes: Stakes) -> None:
        self._picture = picture
        self._stakes = stakes
        self._own = Strength(
            sum([unit.attack for unit in picture.units]),
            sum([unit.defence for unit in picture.units]),
            sum([unit.value for unit in picture.units]),
        )
        # Every scheme that is weighed asks much the same.
        self._expected: dict[tuple[int, float, float], Strength] = {}
        self._pressing: dict[int, Strength] = {}
        self._origins: dict[int, int] = {}
        self._known = self._known_bodies()
        self._arrivals: dict[int, list[_Arrival]] = {cell: [] for cell in stakes.points}
        for body in self._known + self._unseen_bodies():
            self._spread(body)

    def _known_bodies(self) -> list[_Body]:
        bodies: dict[int, _Body] = {}
        for unit in self._picture.enemies:
            area = self._picture.areas.of(unit.cell)
            body = bodies.get(area) or _Body(unit.cell, _NOBODY, unit.pace)
            cell = unit.cell if unit.cell in self._stakes.points else body.cell
            bodies[area] = _Body(cell, body.strength.plus(unit), (body.pace + unit.pace) / 2)
        return list(bodies.values())

    def _unseen_bodies(self) -> list[_Body]:
        picture = self._picture
        if picture.unseen <= 0 or not picture.units:
            return []
        unseen = self._own.times(picture.unseen)
        pace = sum(unit.pace for unit in picture.units) / len(picture.units)
        his = [cell for cell, point in self._stakes.points.items() if point.holder == "enemy"]
        in_points = _IN_HIS_POINTS * len(his) / len(self._stakes.points)
        bodies = [_Body(cell, unseen.times(in_points / len(his)), pace) for cell in his]
        return [*bodies, _Body(picture.enemy_home, unseen.times(1 - in_points), pace, head_start=picture.turn - 1)]

    def _spread(self, body: _Body) -> None:
        """Share a body among the key points, mostly to the nearest."""
        turns = {}
        for cell in self._arrivals:
            needed = self._picture.turns(None, body.pace, body.cell, cell)
            turns[cell] = max(needed - body.head_start, min(needed, 1.5))
        pulls = {cell: 1 / ((1 + needed) * (1 + needed) * (1 + needed)) for cell, needed in turns.items()}
        whole = sum(pulls.values())
        for cell, pull in pulls.items():
            self._arrivals[cell].append(_Arrival(turns[cell], pull / whole, body))

    def at(self, cell: int, turns: float, drawn_in: float) -> Strength:
        """What could be at a key point within some turns, if a share of those meant for others is `drawn_in`."""
        question = cell, turns, drawn_in
        if question not in self._expected:
            self._expected[question] = self._sum_at(cell, turns, drawn_in)
        return self._expected[question]

    def _sum_at(self, cell: int, turns: float, drawn_in: float) -> Strength:
        attack = defence = value = 0.0
        for needed, share, body in self._arrivals.get(cell, ()):
            if in_time := by_then(needed, turns):
                part = (share + drawn_in * (1 - share)) * in_time
                strength = body.strength
                attack += part * strength.attack
                defence += part * strength.defence
                value += part * strength.value
        return Strength(attack, defence, value)

    def threat_to(self, cell: int) -> float:
        """The attack that a key point must expect, before its deadline."""
        return self.at(cell, self._stakes.turns_left(cell), self._picture.doctrine.enemy_initiative).attack

    def pressing(self, cell: int) -> Strength:
        """The known enemy who could be at any cell very soon."""
        if cell in self._pressing:
            return self._pressing[cell]
        picture = self._picture
        total = Strength()
        for body in self._known:
            turns = picture.ground.distance(body.cell, cell) * picture.ground.usual_step / max(body.pace, 1)
            if in_time := by_then(turns, picture.doctrine.contact_turns):
                total = total.plus(body.strength.times(in_time))
        self._pressing[cell] = total
        return total

    def origin(self, cell: int) -> int:
        """The middle of the area from which the enemy is expected to come to any cell."""
        if cell not in self._origins:
            self._origins[cell] = self._origin_of(cell)
        return self._origins[cell]

    def _origin_of(self, cell: int) -> int:
        picture = self._picture
        ground = picture.ground
        coming = [arrival for arrival in self._arrivals.get(cell, ()) if arrival.body.cell != cell]
        weights = [arrival.share * arrival.body.strength.attack for arrival in coming]
        if sum(weights) > 0:
            middle = ground.cell_near(ground.middle([arrival.body.cell for arrival in coming], weights))
        else:
            known = [body.cell for body in self._known]
            middle = min(known, key=lambda other: ground.distance(other, cell), default=picture.enemy_home)
        origin = picture.areas.middle_of(middle)
        return picture.enemy_home if origin == picture.areas.middle_of(cell) else origin

    def areas_to_shun(self) -> dict[int, float]:
        """The detour, in hexes, that keeping out of each area in or beside which the enemy may be is worth."""
        areas = self._picture.areas
        tenth = max(self._own.attack, 1) / 10
        threats = {body.cell: body.strength.attack / tenth for body in self._known}
        for cell, point in self._stakes.points.items():
            if point.holder == "enemy":
                threats[cell] = max(threats.get(cell, 0), 2)
        shunned: dict[int, float] = {}
        for cell, tenths in threats.items():
            area = areas.of(cell)
            shunned[area] = shunned.get(area, 0) + _AVOIDING * tenths
            for link in areas.links[area]:
                shunned[link.area] = shunned.get(link.area, 0) + _AVOIDING * tenths / 2
        return shunned
