"""A skirmish as the commander is to see it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from engine.play.commander.doctrine import Doctrine
from engine.play.commander.picture import Holder, KeyPoint, KnownUnit, Picture
from engine.play.orders import Decision
from engine.rules.skirmish.ai.exits import leavers
from engine.rules.skirmish.ai.objectives import contested_objectives, plays_for_points
from engine.rules.skirmish.ai.opposition import survey_for, usual_moves
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.mechanics.knowledge import Contact, SkirmishKnowledge
from engine.rules.skirmish.state.routes import MOVE
from engine.rules.skirmish.state.vehicles import Vehicle
from engine.rules.skirmish.view.view import SkirmishView

_HULL = 4
"""What any unit adds to a fight, beside its firepower."""
_MOVING_AT_ONCE = 2
"""How many units usually share a division's moves in a day."""
_HEADQUARTERS = 40
"""What an enemy's headquarters is worth, whatever its points, since taking them all wins."""
_OWN_HEADQUARTERS = 0.4
"""The share of that which its own are worth. Holding them brings no more than a draw."""


def _pace(knowledge: SkirmishKnowledge) -> float:
    return MOVE * usual_moves(knowledge.settings.moves) / _MOVING_AT_ONCE


def _friend(knowledge: SkirmishKnowledge, vehicle: Vehicle, guarded: dict[int, int], exits: list[int]) -> KnownUnit:
    """`guarded` has the headquarters of each gate. A car in a gate is given as in that, so that it stays on guard."""
    unit_type = knowledge.types[vehicle.type]
    strength = _HULL + unit_type.firepower
    return KnownUnit(
        vehicle.id,
        guarded.get(vehicle.cell, vehicle.cell) if unit_type.car else vehicle.cell,
        strength,
        strength,
        unit_type.firepower,
        _pace(knowledge),
        kind=(unit_type.car, unit_type.spaces),
        formation=vehicle.formation,
        exit=exits[0] if exits else None,
    )


def _enemy(knowledge: SkirmishKnowledge, contact: Contact) -> KnownUnit:
    firepower = sum(knowledge.types[id].firepower for id in contact.types) / len(contact.types)
    return KnownUnit(contact.id, contact.cell, _HULL + firepower, _HULL + firepower, firepower, _pace(knowledge))


def _holder(knowledge: SkirmishKnowledge, side: str | None) -> Holder:
    if side is None:
        return "nobody"
    return "own" if side == knowledge.side else "enemy"


def _key_points(view: SkirmishView) -> Iterator[KeyPoint]:
    """The headquarters that still stand, and the objectives that matter. One on a headquarters goes with it."""
    knowledge = view.knowledge
    flags = {knowledge.grid.cell(flag.at): flag for flag in view.flags()}
    for country, cell in (knowledge.own_headquarters | knowledge.enemy_headquarters).items():
        name = f"the headquarters of {knowledge.country_name(country)}"
        objective = flags[cell].id if cell in flags else ""
        if country in knowledge.own_headquarters:
            yield KeyPoint(cell, name, _OWN_HEADQUARTERS * _HEADQUARTERS, "own", objective)
        else:
            yield KeyPoint(cell, name, _HEADQUARTERS, "enemy", objective)
    for cell, side in contested_objectives(knowledge).items():
        if cell not in knowledge.installation_at:
            flag = flags[cell]
            yield KeyPoint(cell, knowledge.objective_name(flag.id), 2 * flag.value, _holder(knowledge, side), flag.id)


def _doctrine(skill: Skill, points: list[KeyPoint], headquarters: Collection[int]) -> Doctrine:
    """No guards are kept back for headquarters alone. Each division closes their gates as the danger comes."""
    holds_objectives = any(point.holder == "own" and point.cell not in headquarters for point in points)
    return skill.doctrine if holds_objectives else replace(skill.doctrine, most_guards=0)


def _lead(view: SkirmishView) -> float:
    if not plays_for_points(view.knowledge):
        return 0
    return 2 * view.scores[view.knowledge.side or ""] - sum(view.scores.values())


def picture(view: SkirmishView, decision: Decision, skill: Skill) -> Picture | None:
    """The seat's picture, once it is its turn and its repaired units are out. A unit on a headquarters has no part."""
    knowledge = view.knowledge
    if decision.kind not in ("orders", "move", "fire"):
        return None
    exits = leavers(knowledge)
    guarded = {gate: cell for cell in knowledge.own_headquarters.values() for gate in knowledge.ground.gates(cell)}
    units = []
    allies = []
    for vehicle in knowledge.friends:
        if vehicle.cell in knowledge.installation_at:
            continue
        if knowledge.is_seats(vehicle):
            units.append(_friend(knowledge, vehicle, guarded, exits.get(vehicle, [])))
        else:
            allies.append(_friend(knowledge, vehicle, guarded, []))
    if not units:
        return None
    enemies = [_enemy(knowledge, contact) for contact in knowledge.enemies.values() if not contact.sheltered]
    points = list(_key_points(view))
    doctrine = _doctrine(skill, points, knowledge.own_headquarters.values())
    unseen = knowledge.hidden_enemies() / len(units)
    return Picture(knowledge, survey_for(knowledge), doctrine, units, enemies, points, _lead(view), unseen, allies)
