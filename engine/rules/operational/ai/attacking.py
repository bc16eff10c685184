"""Choosing the attack that is worth most, and giving the orders for it."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from engine.play.orders import Order
from engine.rules.operational.ai.assault import Assault, AssaultPlanner, Fire, Option
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.layout import Layout
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.mechanics.advisor import Candidates
from engine.rules.operational.mechanics.odds import gun_shifts
from engine.rules.operational.schema.orders import Attack, Leg, March
from engine.rules.operational.schema.results import odds_name
from engine.rules.operational.state.units import Regiment

_ASSET_COST = 1.0
"""What it costs to use a leader, a sortie or a barrage. A battery costs as much for each shift."""
_CARPET_STEPS = 5
"""The fewest steps that are worth carpet bombing."""
_OBJECTIVE_COLUMNS = 2
"""By how many columns an objective makes a target more promising."""
_OPS_TO_GET_AWAY = 24
"""With this many half OPs left after an attack, a unit can pull back out of danger."""


class AttackPlanner:
    """Weighs the attacks that the seat could make, and gives the order that makes or prepares the best."""

    def __init__(self, assessment: Assessment, skill: Skill) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._terrain = assessment.knowledge.terrain
        self._skill = skill

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._assessment, self._skill)

    def _action_cost(self, regiment: Regiment) -> float:
        reluctance = 1
        if self._assessment.missions.of(regiment).posture not in ("attack", "reserve"):
            reluctance += 1
        if self._assessment.is_tired(regiment):
            # It needs its action to take a replacement.
            reluctance += 2
        if not regiment.supplied and regiment.bullets == 1:
            # Firing its last bullet would leave it isolated.
            reluctance += 2
        return self._skill.effort * reluctance * self._assessment.wariness(regiment, self._skill)

    def _exposure(self, regiment: Regiment, cell: int, ops_spent: int, ignored: int) -> float:
        """What a unit would risk in a cell, so far as it would lack the OPs to leave again."""
        stranded = 1 - (regiment.ops - ops_spent) / _OPS_TO_GET_AWAY
        layout = self._layout
        if stranded <= 0 or cell not in layout.threats.exposed:
            return 0
        layout.lift(regiment)
        layout.put(regiment, cell)
        risk = layout.risk(cell, ignored) / len(layout.stacks[cell])
        layout.lift(regiment)
        layout.put(regiment, regiment.cell)
        return stranded * risk * self._assessment.wariness(regiment, self._skill)

    def _cost_of_leaving(self, regiment: Regiment) -> float:
        cost = self._skill.stay_entrenched if regiment.entrenched else 0
        if len(self._knowledge.friends_at(regiment.cell)) == 1 and regiment.cell in self._assessment.threats.exposed:
            cost += self._skill.objectives * self._assessment.objective_values.get(regiment.cell, 0) / 4
        return cost

    def _options(self, regiment: Regiment, cells: list[int], target: int) -> list[Option]:
        """What it would cost to have a unit attack a target from each of some cells."""
        skill = self._skill
        action_cost = self._action_cost(regiment)
        if cells == [regiment.cell]:
            return [Option(regiment, regiment.cell, 0, action_cost, regiment.ops)]
        costs = self._knowledge.reach(regiment).costs
        defenders = self._assessment.threats.units_in(target)
        exposure_now = self._exposure(regiment, regiment.cell, 0, defenders)
        leaving = self._cost_of_leaving(regiment)
        options = []
        for cell in cells:
            move_cost = 0.0
            if cell != regiment.cell:
                exposure = max(self._exposure(regiment, cell, costs[cell], defenders) - exposure_now, 0)
                move_cost = leaving + skill.op_cost * costs[cell] / 2 + skill.exposure * exposure
            options.append(Option(regiment, cell, move_cost, action_cost, regiment.ops - costs[cell]))
        return options

    def _gun_fire(self, battery: Regiment, target: int, may_move: bool, arrivals: Counter[int]) -> Fire | None:
        """A battery's fire on a target, from where it is or else from the nearest place that is out of contact."""
        assert battery.kind.guns
        gun_range = battery.kind.guns.range
        shifts = gun_shifts(battery)
        distance = self._terrain.distance
        if distance(battery.cell, target) <= gun_range:
            return Fire(shifts, _ASSET_COST * shifts, battery, battery.cell)
        if not may_move or battery.afloat or distance(battery.cell, target) > gun_range + self._skill.gather_range:
            return None
        knowledge = self._knowledge
        for cell, cost in knowledge.reach(battery).costs.items():
            if distance(cell, target) > gun_range or self._assessment.depth[cell] < 2:
                continue
            if len(knowledge.friends_at(cell)) + arrivals[cell] < knowledge.settings.movement.stacking:
                arrivals[cell] += 1
                exposure = self._exposure(battery, cell, cost, self._assessment.threats.units_in(target))
                move_cost = self._skill.op_cost * cost / 2 + self._skill.exposure * exposure
                return Fire(shifts, _ASSET_COST * shifts + move_cost, battery, cell)
        return None

    def _fire(self, country: str, target: int, may_move: bool) -> list[Fire]:
        """All the guns and assets that could support an attack on a target."""
        rules = self._knowledge.settings.combat
        batteries, assets = self._knowledge.fire_support(country, self._assessment.friends)
        arrivals = Counter[int]()
        guns = []
        for battery in batteries:
            moves = may_move and self._skill.moves_guns and self._can_move(battery)
            if fire := self._gun_fire(battery, target, moves, arrivals):
                guns.append(fire)
        guns.sort(key=lambda fire: fire.cost / fire.shifts)
        from_stock = [Fire(rules.asset, _ASSET_COST, asset=asset) for asset in assets if rules.asset]
        return guns[: rules.most_artillery] + from_stock

    def _plan(self, country: str, target: int, able: Candidates, may_move: bool) -> Assault | None:
        options = [option for regiment, cells in able.items() for option in self._options(regiment, cells, target)]
        fire = self._fire(country, target, may_move)
        return AssaultPlanner(self._assessment, self._skill, target, options, fire).best()

    def _promise(self, target: int, able: Candidates) -> float:
        """Roughly the column that an attack could reach, with something for an objective."""
        assessment = self._assessment
        cells = {cell for positions in able.values() for cell in positions}
        flanks = min(len(cells), len(able))
        ratio = sum(regiment.attack for regiment in able) / max(assessment.enemies[target].defence, 1)
        # Each hex usually gives a shift, and the first two give two.
        promise = ratio + min(flanks, 2) + flanks
        if target in assessment.objective_values or target in assessment.outwork_values:
            promise += _OBJECTIVE_COLUMNS
        return promise

    def _can_move(self, regiment: Regiment) -> bool:
        assessment = self._assessment
        if not regiment.ops or regiment.skipped:
            return False
        return assessment.missions.may_move(regiment) and not assessment.is_withdrawing(regiment)

    def _promising_targets(self, country: str, cells: Collection[int]) -> list[tuple[int, Candidates]]:
        """The few targets that are worth working out, each with the units that could be gathered against it."""
        assessment = self._assessment
        near = [
            regiment
            for regiment, distance in assessment.distance_to_enemy.items()
            if distance <= self._skill.gather_range and regiment.country == country and regiment.can_attack
        ]
        mobile = [regiment for regiment in near if self._can_move(regiment)]
        static = [regiment for regiment in near if regiment not in mobile]
        by_target = self._knowledge.attackers([cell for cell in assessment.enemies if cell in cells], mobile, static)
        ranked = sorted(by_target.items(), key=lambda option: -self._promise(*option))
        return ranked[: self._skill.targets_weighed]

    def _order_for(self, assault: Assault) -> Order:
        """The march that brings an attack's units into position or, once they all are, the attack."""
        knowledge = self._knowledge
        grid = knowledge.grid
        target = assault.target
        reason = f"It can attack at {odds_name(assault.column)}."
        places = {option.unit: option.cell for option in assault.attackers}
        places |= {fire.battery: fire.cell for fire in assault.fire if fire.battery}
        legs = tuple(Leg(unit=unit.id, to=grid.hex(cell)) for unit, cell in places.items() if cell != unit.cell)
        if legs:
            return March(legs=legs, aim=grid.hex(target), reason=reason)
        support = [fire.asset for fire in assault.fire if fire.asset]
        worth_bombing = knowledge.defence_of(target).steps >= _CARPET_STEPS or target in knowledge.forts
        if worth_bombing and knowledge.stock(assault.attackers[0].unit.country, "carpet"):
            support.append("carpet")
        units = [unit.id for unit in places]
        return Attack.model_validate({"at": grid.hex(target), "units": units, "support": support, "reason": reason})

    def _best_order(self, assaults: list[Assault | None]) -> Order | None:
        best = max(filter(None, assaults), key=lambda assault: assault.worth, default=None)
        return self._order_for(best) if best and best.worth > 0 else None

    def seize_objective(self, cells: Collection[int]) -> Order | None:
        """Have the unit that can best be spared enter an empty objective among some cells. It need not stay there."""
        assessment = self._assessment
        knowledge = self._knowledge
        for cell, value in assessment.objective_values.items():
            if (
                cell not in cells
                or assessment.is_ours[cell]
                or cell in assessment.enemies
                or knowledge.friends_at(cell)
            ):
                continue
            options = [
                option
                for unit in assessment.units
                if unit.fights and self._can_move(unit) and self._terrain.distance(unit.cell, cell) <= unit.ops / 2
                if cell in knowledge.reach(unit).costs
                for option in self._options(unit, [cell], cell)
            ]
            best = min(options, key=lambda option: option.move_cost, default=None)
            if best and best.move_cost < self._skill.objectives * value:
                leg = Leg(unit=best.unit.id, to=knowledge.grid.hex(cell))
                return March(legs=(leg,), reason="Nobody guards the objective.")
        return None

    def as_planned(self, target: int) -> Order | None:
        """The attack that the last move was made for, by those next to its target, if it is still worth making."""
        knowledge = self._knowledge
        if target not in self._assessment.targets:
            return None
        adjacent = [regiment for cell in self._terrain.beside(target) for regiment in knowledge.friends_at(cell)]
        assaults = []
        for country in self._assessment.countries:
            able = {unit: [unit.cell] for unit in adjacent if unit.country == country and unit.can_attack}
            assaults.append(self._plan(country, target, able, may_move=False))
        return self._best_order(assaults)

    def next_attack(self, cells: Collection[int]) -> Order | None:
        """The best attack on any of some cells, or the move that prepares it."""
        return self._best_order(
            [
                self._plan(country, target, able, may_move=True)
                for country in self._assessment.countries
                for target, able in self._promising_targets(country, cells)
            ]
        )
