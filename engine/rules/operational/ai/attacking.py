"""Choosing the attack that is worth most."""

from functools import lru_cache, partial

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.mechanics import advisor, combat
from engine.rules.operational.mechanics.odds import Defence, Odds
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.results import odds_name, read
from engine.rules.operational.state.units import Regiment

STEP = 10
"""What a step is worth."""
_EXTRA = 0.5
_CARPET_STEPS = 5


@lru_cache(maxsize=4096)
def _expected(results: tuple[str, ...], overrun: bool, isolated: bool, steps: int) -> tuple[float, float, float, float]:
    """The steps lost by each side, and the chances of a retreat and of the defender's destruction."""
    each = [combat.against_isolated(read(one, overrun)) if isolated else read(one, overrun) for one in results]
    sums = zip(
        *((result.attacker, min(result.defender, steps), result.retreat, result.defender >= steps) for result in each),
        strict=True,
    )
    lost, dealt, driven, destroyed = (sum(column) / len(each) for column in sums)
    return lost, dealt, driven, destroyed


class Attacker:
    def __init__(self, outlook: Assessment, skill: Skill, dice: Dice) -> None:
        self._outlook = outlook
        self._state = outlook.state
        self._skill = skill
        self._dice = dice
        self._efforts: dict[Regiment, tuple[float, float]] = {}

    def _effort(self, regiment: Regiment) -> tuple[float, float]:
        """What using a unit costs where it stands, and if it must move."""
        if regiment not in self._efforts:
            skill = self._skill
            defending = not self._outlook.task(regiment).attacking
            standing = skill.effort * (1 + defending + 2 * (not regiment.supplied and regiment.bullets == 1))
            garrison = self._outlook.prizes.get(regiment.cell, 0) * (len(self._state.stacks[regiment.cell]) == 1)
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
        fortified = target.cell in self._state.forts
        dice = 1 + target.two_dice / 100
        worth = STEP * dice * (dealt - lost * self._skill.thrift) + STEP * destroyed
        worth += ground * (destroyed if fortified else max(driven, destroyed))
        return (
            worth
            - _EXTRA * extras
            - sum(self._effort(regiment)[cell != regiment.cell] for regiment, cell in places.items())
            * (1 - odds.overrun / 2)
        )

    def _ground(self, target: Defence) -> float:
        """What emptying a hex is worth. A defender whose ways back are all closed will lose more."""
        state = self._state
        side = self._outlook.side
        skill = self._skill
        ways = sum(
            state.terrain.land[cell] and state.holder(cell) != side for cell in state.terrain.beside(target.cell)
        )
        return skill.ground + skill.prize * self._outlook.prizes.get(target.cell, 0) / 2 + STEP * (not ways)

    def _promise(self, cell: int, units: advisor.Candidates) -> float:
        """Roughly the column that an attack could reach, with something for an objective."""
        outlook = self._outlook
        flanks = min(len({place for places in units.values() for place in places}), len(units))
        ratio = sum(regiment.attack for regiment in units) / max(outlook.defences[cell], 1)
        return ratio + min(flanks, 2) + flanks + 2 * (cell in outlook.prizes)

    def _best(self, cells: list[int], gather: int) -> advisor.Plan | None:
        """With nothing to `gather`, it is of one cell, by those who are next to it."""
        state = self._state
        outlook = self._outlook
        skill = self._skill
        best = None
        remembered = gather == 0 or self._dice.chance(skill.fire_plan)
        for country in outlook.countries:
            near = (
                (regiment for regiment in outlook.units if outlook.gaps[regiment] <= gather)
                if gather
                else (
                    regiment for beside in state.terrain.beside(cells[0]) for regiment in state.stacks.get(beside, ())
                )
            )
            able = [regiment for regiment in near if regiment.country == country and combat.can_attack(regiment)]
            mobile = [
                regiment
                for regiment in able
                if gather and regiment.ops and not regiment.skipped and outlook.is_free(regiment)
            ]
            guns, support = (
                (advisor.batteries(state, country), advisor.supports(state, country)) if remembered else ([], [])
            )
            found = advisor.candidates(state, cells, mobile, [regiment for regiment in able if regiment not in mobile])
            for cell, units in sorted(found.items(), key=lambda pair: gather and -self._promise(*pair))[
                : skill.breadth
            ]:
                target = advisor.known_defence(state, cell)
                plan = advisor.assemble(
                    state,
                    target,
                    units,
                    advisor.in_range(state, guns, cell),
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
        state = self._state
        target = plan.odds.defence
        units = [*plan.places, *plan.guns]
        reason = f"It can attack at {odds_name(plan.odds.column)}."
        carpet = state.now.stocks[units[0].country]["carpet"] and (
            target.steps >= _CARPET_STEPS or target.cell in state.forts
        )
        facts = {
            "at": state.grid.hex(target.cell),
            "units": [regiment.id for regiment in units],
            "support": [*plan.support, *["carpet"] * bool(carpet)],
        }
        return plan.approach(state, reason) or Attack.model_validate(facts | {"reason": reason})

    def as_planned(self) -> Order | None:
        """The attack that the last move was made for, if it is still worth making."""
        aim = self._state.now.aim
        plan = self._best([aim], 0) if aim >= 0 and aim in self._outlook.enemies else None
        return self._order(plan) if plan else None

    def next_attack(self) -> Order | None:
        plan = (
            None
            if self._dice.chance(self._skill.lapse)
            else self._best(list(self._outlook.enemies), self._skill.gather)
        )
        return self._order(plan) if plan else None
