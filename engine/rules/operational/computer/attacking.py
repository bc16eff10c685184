"""Choosing the attack that is worth most."""

from functools import lru_cache, partial

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational import advisor, combat
from engine.rules.operational.computer.outlook import Outlook
from engine.rules.operational.computer.skills import Skill
from engine.rules.operational.odds import Defence, Odds
from engine.rules.operational.orders import Attack
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import odds_name, read

STEP = 10
"""What a step is worth."""
_EXTRA = 0.5
_CARPET_STEPS = 5


@lru_cache(maxsize=4096)
def _expected(results: tuple[str, ...], overrun: bool, isolated: bool, steps: int) -> tuple[float, float, float, float]:
    """The steps lost by each side, and the chances of a retreat and of the defender's destruction."""
    each = [combat.against_isolated(read(one, overrun)) if isolated else read(one, overrun) for one in results]
    sums = zip(
        *((one.attacker, min(one.defender, steps), one.retreat, one.defender >= steps) for one in each), strict=True
    )
    lost, dealt, driven, destroyed = (sum(column) / len(each) for column in sums)
    return lost, dealt, driven, destroyed


class Attacker:
    def __init__(self, outlook: Outlook, skill: Skill, dice: Dice) -> None:
        self._outlook, self._battle, self._skill, self._dice = outlook, outlook.battle, skill, dice
        self._efforts: dict[Regiment, tuple[float, float]] = {}

    def _effort(self, regiment: Regiment) -> tuple[float, float]:
        """What using a unit costs where it stands, and if it must move."""
        if regiment not in self._efforts:
            skill, defending = self._skill, not self._outlook.task(regiment).attacking
            standing = skill.effort * (1 + defending + 2 * (not regiment.supplied and regiment.bullets == 1))
            garrison = self._outlook.prizes.get(regiment.cell, 0) * (len(self._battle.stacks[regiment.cell]) == 1)
            self._efforts[regiment] = (
                standing,
                standing + skill.effort / 2 + skill.inertia * regiment.entrenched + skill.prize * garrison / 4,
            )
        return self._efforts[regiment]

    def _judge(self, ground: float, odds: Odds, places: dict[Regiment, int], extras: int) -> float:
        target = odds.defence
        lost, dealt, driven, destroyed = _expected(
            odds.table.column(odds.column, odds.modifier), odds.overrun, target.isolated, target.steps
        )
        fortified, dice = target.cell in self._battle.forts, 1 + target.two_dice / 100
        worth = STEP * dice * (dealt - lost * self._skill.thrift) + STEP * destroyed
        worth += ground * (destroyed if fortified else max(driven, destroyed))
        return (
            worth
            - _EXTRA * extras
            - sum(self._effort(one)[cell != one.cell] for one, cell in places.items()) * (1 - odds.overrun / 2)
        )

    def _ground(self, target: Defence) -> float:
        """What emptying a hex is worth. A defender whose ways back are all closed will lose more."""
        battle, side, skill = self._battle, self._outlook.side, self._skill
        ways = sum(
            battle.terrain.land[cell] and battle.holder(cell) != side for cell in battle.terrain.beside(target.cell)
        )
        return skill.ground + skill.prize * self._outlook.prizes.get(target.cell, 0) / 2 + STEP * (not ways)

    def _promise(self, cell: int, units: advisor.Candidates) -> float:
        """Roughly the column that an attack could reach, with something for an objective."""
        outlook, flanks = self._outlook, min(len({place for places in units.values() for place in places}), len(units))
        ratio = sum(one.attack for one in units) / max(outlook.defences[cell], 1)
        return ratio + min(flanks, 2) + flanks + 2 * (cell in outlook.prizes)

    def _best(self, cells: list[int], gather: int) -> advisor.Plan | None:
        """With nothing to `gather`, it is of one cell, by those who are next to it."""
        battle, outlook, skill, best = self._battle, self._outlook, self._skill, None
        remembered = gather == 0 or self._dice.chance(skill.fire_plan)
        for country in outlook.countries:
            near = (
                (one for one in outlook.units if outlook.gaps[one] <= gather)
                if gather
                else (one for beside in battle.terrain.beside(cells[0]) for one in battle.stacks.get(beside, ()))
            )
            able = [one for one in near if one.country == country and combat.can_attack(one)]
            mobile = [one for one in able if gather and one.ops and not one.skipped and outlook.is_free(one)]
            guns, support = (
                (advisor.batteries(battle, country), advisor.supports(battle, country)) if remembered else ([], [])
            )
            found = advisor.candidates(battle, cells, mobile, [one for one in able if one not in mobile])
            for cell, units in sorted(found.items(), key=lambda pair: gather and -self._promise(*pair))[
                : skill.breadth
            ]:
                target = advisor.known_defence(battle, cell)
                plan = advisor.assemble(
                    battle,
                    target,
                    units,
                    advisor.in_range(battle, guns, cell),
                    support,
                    partial(self._judge, self._ground(target)),
                )
                if plan and skill.error and gather:
                    plan = plan._replace(
                        worth=plan.worth + skill.error * (2 * self._dice.share() - 1) * (abs(plan.worth) + 2)
                    )
                best = plan if plan and plan.worth > (best.worth if best else 0) else best
        return best

    def _order(self, plan: advisor.Plan) -> Order:
        battle, target, units = self._battle, plan.odds.defence, [*plan.places, *plan.guns]
        reason = f"It can attack at {odds_name(plan.odds.column)}."
        carpet = battle.now.stocks[units[0].country]["carpet"] and (
            target.steps >= _CARPET_STEPS or target.cell in battle.forts
        )
        facts = {
            "at": battle.grid.hex(target.cell),
            "units": [one.id for one in units],
            "support": [*plan.support, *["carpet"] * bool(carpet)],
        }
        return plan.approach(battle, reason) or Attack.model_validate(facts | {"reason": reason})

    def as_planned(self) -> Order | None:
        """The attack that the last move was made for, if it is still worth making."""
        aim = self._battle.now.aim
        plan = self._best([aim], 0) if aim >= 0 and aim in self._outlook.enemies else None
        return self._order(plan) if plan else None

    def next_attack(self) -> Order | None:
        plan = (
            None
            if self._dice.chance(self._skill.lapse)
            else self._best(list(self._outlook.enemies), self._skill.gather)
        )
        return self._order(plan) if plan else None
