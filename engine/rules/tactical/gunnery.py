"""The chances of fire. Previews, the computer player and the referee all take their figures from here."""

from dataclasses import dataclass
from math import prod

from engine.rules.tactical.battlefield import Battlefield
from engine.rules.tactical.equipment import Kit, Weapon
from engine.rules.tactical.settings import DirectFire
from engine.rules.tactical.troops import Troop


@dataclass(frozen=True, slots=True)
class Shots:
    """One weapon, fired by every piece that carries it."""

    weapon: Weapon
    count: int
    hit: float
    kills: list[tuple[Kit, float]]
    """The types that it can harm, in the order they are shot at, each with the chance that a hit kills."""
    rack: int


@dataclass(frozen=True, slots=True)
class Volley:
    distance: int
    front: bool
    """Whether it strikes the target's front."""
    shots: list[Shots]
    misses: dict[str, int]
    """The miss tests that apply to every shot, as percentages."""

    @property
    def rate(self) -> int:
        return min(shots.weapon.rate for shots in self.shots)

    @property
    def chance(self) -> float:
        """The chance of at least one kill."""
        return 1 - prod((1 - shots.hit * shots.kills[0][1]) ** shots.count for shots in self.shots)

    def toll(self, target: Troop) -> float:
        """About how many points it should destroy."""
        worth = sum(shots.count * shots.hit * shots.kills[0][1] * shots.kills[0][0].value for shots in self.shots)
        return min(worth, self.chance * target.value)


def kill_chance(rules: DirectFire, weapon: Weapon, distance: int, victim: Kit, front: bool, save: int = 0) -> float:
    """The chance that a direct hit kills. Armour 0 counts as 1 against a weapon with no hard attack."""
    if victim.armour is None:
        return min(1, weapon.soft / rules.soft_die) * (1 - save / 100)
    armour = victim.armour.front if front else victim.armour.side
    if hard := weapon.hard_at(distance):
        return min(max(rules.armour_die + 1 - (armour - hard), 0), rules.armour_die) / rules.armour_die
    return min(1, weapon.soft / (rules.armour_factor * max(armour, 1)))


def volley(field: Battlefield, firer: Troop, target: Troop, distance: int, assault: bool = False) -> Volley:
    """Every weapon that reaches the target and can harm it. In an assault, all fire is against side armour."""
    rules, footing = field.settings.direct_fire, field.terrain.footing(target.cell)
    facing = field.in_front(target, firer.cell)
    misses = {}
    if target.moving:
        misses["target moving"] = rules.target_moving
    if firer.moved and not firer.has("stabilised"):
        misses["firer moved"] = rules.firer_moved
    if target.static:
        misses["target static"] = rules.target_static
    if footing.cover:
        misses["cover"] = footing.cover
    if facing and footing.front_cover:
        misses["cover from the front"] = footing.front_cover
    passes, front = prod(1 - miss / 100 for miss in misses.values()), facing and not assault
    victims = [kit for kit, _ in target.fighting()]
    if len(victims) > 1:
        victims.sort(key=lambda kit: "vehicle" not in kit.traits)
    shots = []
    for kit, pieces, weapon, rack in firer.armed():
        if distance <= len(weapon.hit) and weapon.hit[distance - 1]:
            kills = [
                (victim, chance)
                for victim in victims
                if (chance := kill_chance(rules, weapon, distance, victim, front, footing.direct_save))
            ]
            rounds = 1 if not assault else (weapon.rate + 1) // 2 if "facing_critical" in kit.traits else weapon.rate
            if kills:
                shots.append(Shots(weapon, pieces * rounds, weapon.hit[distance - 1] / 100 * passes, kills, rack))
    return Volley(distance, front, shots, misses)


def may_fire(field: Battlefield, firer: Troop, rate: int) -> bool:
    return firer.points > 0 and firer.volleys < rate * field.settings.direct_fire.most_volleys


def direct_volley(field: Battlefield, firer: Troop, target: Troop) -> Volley | None:
    """The volley that a unit could fire now, or None."""
    if firer.points <= 0 or field.distance(firer.cell, target.cell) > firer.direct_range:
        return None
    distance = field.sighted_range(firer, target.cell)
    if not distance or field.terrain.footing(firer.cell).afloat:
        return None
    planned = volley(field, firer, target, distance)
    return planned if planned.shots and may_fire(field, firer, planned.rate) else None


def reaction(field: Battlefield, firer: Troop, target: Troop) -> Volley | None:
    """The volley that a unit on auto-fire would loose unasked. Facing-critical equipment covers only its front."""
    planned = None if firer.hold_fire else direct_volley(field, firer, target)
    if planned is None or planned.chance * 100 < field.settings.direct_fire.reaction - 1e-9:
        return None
    return None if firer.has("facing_critical") and not field.in_front(firer, target.cell) else planned


def rating(rules: DirectFire, chance: float) -> str:
    percent = chance * 100 + 1e-9
    return "lethal" if percent >= rules.lethal else "effective" if percent >= rules.effective else "weak"


@dataclass(frozen=True, slots=True)
class Mission:
    """Indirect fire at a hex."""

    guns: list[tuple[Weapon, int]]
    scatter: float
    effect: float
    """1 if the hex is spotted."""
    racks: tuple[int, ...] = ()

    @property
    def rate(self) -> int:
        return min(weapon.rate for weapon, _ in self.guns)


def mission(field: Battlefield, firer: Troop, cell: int, control: int, spotted: bool) -> Mission | None:
    """None if no weapon reaches the hex, or if it is unspotted and no landmark."""
    rules, distance = field.settings.indirect_fire, field.distance(firer.cell, cell)
    guns = {rack: (gun, pieces) for _, pieces, gun, rack in firer.armed() if gun.indirect >= distance > 0}
    if not guns or not (spotted or field.terrain.footing(cell).landmark):
        return None
    scatter = rules.scatter + rules.scatter_per_hex * distance - rules.scatter_per_control * control
    scatter = min(max(scatter, rules.least_scatter), rules.most_scatter)
    return Mission(list(guns.values()), scatter / 100, 1 if spotted else rules.blind / 100, tuple(guns))


def shell_chance(field: Battlefield, planned: Mission, weapon: Weapon, victim: Kit, cell: int) -> float:
    """The chance that one shell kills one piece in the hex where it lands."""
    die = field.settings.indirect_fire.die
    if victim.armour is None:
        return min(1, weapon.soft / die) * field.terrain.footing(cell).exposure * planned.effect
    return min(1, weapon.soft / (die * max(victim.armour.side, 1))) * planned.effect


def barrage_chance(field: Battlefield, planned: Mission, victim: Kit, cell: int) -> float:
    """The chance that a whole mission kills one given piece, if it lands on the hex."""
    return 1 - prod((1 - shell_chance(field, planned, gun, victim, cell)) ** count for gun, count in planned.guns)
