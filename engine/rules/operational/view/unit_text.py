"""Units and formations, as counters and in words."""

import re

from engine.model.calendar import turn_in_words
from engine.model.records import Leader
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.kernel.unit_text import fixed_report, leader_badge, with_doubts
from engine.play.views import CounterFace, Facts, Readiness
from engine.rules.operational.mechanics import leaders, supply, unit_actions, upkeep
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.definitions import BURST_LEVELS, Definition, Evolution, Guns, Truck
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.schedules import WEATHERS
from engine.rules.operational.schema.settings import Leaders
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_ECHELONS = {"company": "I", "battalion": "II", "regiment": "III", "brigade": "X", "division": "XX"}
_QUALITIES = {"elite": 1, "standard": 0, "substandard": -1}
_MODES = {"amphibious": "In landing craft", "truck": "On trucks", "rail": "On a train"}
_STATUSES = {"active": "On the map", "lost": "Destroyed", "withdrawn": "Withdrawn", "exited": "Has left the map"}
_UNKNOWN = "?"
_LONGEST_INSIGNIA = 4
_LONGEST_HEADING = 24
_GAUGE_LENGTH = 10


def ops(half_ops: int) -> str:
    return f"{half_ops / 2:g}"


def name(state: OperationalState, knowledge: OperationalKnowledge, regiment: Regiment) -> str:
    """What a seat calls a unit: by its title, or only by its country."""
    if knowledge.sees_fully(regiment):
        return state.scenario.units[regiment.id].title
    return f"A unit of {state.scenario.countries[regiment.country].title}"


def heading(state: OperationalState, regiment: Regiment) -> str:
    """A unit's title, cut to fit as the heading of a report's line."""
    return state.scenario.units[regiment.id].title[:_LONGEST_HEADING]


def turn_text(state: OperationalState, turn: int) -> str:
    """A turn, with its date if it has one, for the middle of a sentence."""
    return turn_in_words(state.scenario, SCHEMA, turn, "turn")


def _arrival(state: OperationalState, regiment: Regiment) -> str:
    """When a reinforcement is expected, or what it is waiting for."""
    if not regiment.arrival_turn:
        return "Not yet released"
    expected = f"Arrives on {turn_text(state, regiment.arrival_turn)}"
    return with_doubts(state, regiment.formation, regiment.arrival_turn, expected)


def status(state: OperationalState, regiment: Regiment) -> str:
    """Whether a unit is on the map, gone or yet to come."""
    return _arrival(state, regiment) if regiment.status == "waiting" else _STATUSES[regiment.status]


def insignia(scenario: Scenario, division: str) -> str:
    """The letters on a division's counters: as the designer gave them, or else its number or its initials."""
    formation = scenario.formations[division]
    if given := formation.data.get("insignia"):
        return str(given)[:_LONGEST_INSIGNIA]
    if number := re.match(r"\d{1,3}", formation.title):
        return number.group()
    return "".join(word[0] for word in formation.title.split()[:2])


def leader_report(leader: Leader | None, rules: Leaders) -> Facts:
    """A unit's named leader or ace, and what he does. It is empty if it has none."""
    if leader is None:
        return []
    if leader.role == "ace":
        effect = f"+{leader.rating * rules.ace}% to this unit's strength in combat"
    else:
        effect = (
            f"+{leader.rating * rules.leader}% to the strength in combats within {counted(rules.range, 'hex', 'hexes')}"
        )
    return [(titled(leader.role), f"{leaders.name_of(leader)}, rating {leader.rating}: {effect}")]


def face(
    kind: Definition, steps: int, attack: int | str, defence: int | str, badge: str, dug_in: bool = False
) -> CounterFace:
    """What is printed on a counter. Artillery shows its shifts and range in place of its strengths."""
    if kind.role == "combat":
        label = f"{attack}-{defence}"
    elif kind.guns:
        label = f"+{kind.guns.attack}/{kind.guns.range}"
    else:
        label = f"({defence})"
    return CounterFace(
        symbol=kind.symbol,
        label=label,
        echelon=_ECHELONS[kind.size],
        strength=steps,
        full_strength=len(kind.defence),
        pieces=False,
        quality=_QUALITIES[kind.quality],
        badge=badge,
        dug_in=dug_in,
    )


def face_in_play(state: OperationalState, regiment: Regiment, bonuses: bool) -> CounterFace:
    """A unit's counter as it is now, with or without what entrenchment and its division add."""
    attack: int | str = _UNKNOWN
    defence: int | str = _UNKNOWN
    if regiment.revealed:
        attack = state.attack(regiment) if bonuses else regiment.attack
        defence = state.defence(regiment) if bonuses else regiment.defence
    badge = insignia(state.scenario, regiment.division) if regiment.division else ""
    if regiment.leader:
        badge = leader_badge(regiment.leader)
    return face(regiment.kind, regiment.steps, attack, defence, badge, regiment.entrenched)


def readiness(regiment: Regiment) -> Readiness:
    if regiment.supplied:
        return "ready" if regiment.has_action else "acted"
    if regiment.isolated:
        return "isolated"
    return "unsupplied" if regiment.has_action else "unsupplied_acted"


def _strengths_by_step(printed: tuple[int, ...], regiment: Regiment | None) -> str:
    if regiment is None:
        return ", ".join(map(str, printed))
    if not regiment.revealed:
        return _UNKNOWN
    return ", ".join(str(regiment.actual_strength(strength)) for strength in printed)


def _shock(kind: Definition, regiment: Regiment | None) -> str:
    if regiment is None:
        return str(kind.shock)
    return str(regiment.shock) if regiment.revealed else _UNKNOWN


def _guns(guns: Guns) -> str:
    parts = [f"Range {guns.range}", f"+{guns.attack} in attack, +{guns.defence} in defence"]
    if guns.bombard:
        parts.append(f"bombards on {guns.bombard}+")
    if guns.interdicts:
        parts.append("interdicts")
    return "; ".join(parts)


def _truck_report(truck: Truck) -> Facts:
    bursts = [
        f"{titled(weather)}: {'/'.join(map(str, reversed(sizes)))}"
        for weather, sizes in zip(WEATHERS, truck.bursts, strict=True)
    ]
    method = f"Traces as {truck.trace}, bursts as {truck.burst}"
    if truck.transfer:
        method += "; feeds trucks"
    return [("Burst OPs", "\n".join(bursts)), ("Supply", method)]


def _abilities(kind: Definition) -> str:
    abilities = [titled(ability) for ability in kind.abilities]
    if "entrench" in kind.abilities:
        abilities[kind.abilities.index("entrench")] += f" (+{kind.entrenchment}%)"
    if kind.demolition:
        abilities.append(f"Blows bridges on {kind.demolition}+")
    if kind.flak is not None:
        abilities.append(f"Flak to {kind.flak}")
    if kind.anti_partisan is not None:
        abilities.append(f"Anti-partisan to {kind.anti_partisan}")
    return ", ".join(abilities) or "None"


def definition_report(kind: Definition, regiment: Regiment | None = None) -> Facts:
    """The figures of a type of unit or, for one in play, those that it has drawn."""
    description = f"{titled(kind.quality)} {kind.symbol} {kind.size}, {kind.movement}"
    facts = [("Type", description.replace("_", " "))]
    if kind.role == "combat":
        facts.append(("Attack by step", _strengths_by_step(kind.attack, regiment)))
    facts.append(("Defence by step", _strengths_by_step(kind.defence, regiment)))
    facts.append(("Shock", f"{_shock(kind, regiment)}; anti-shock {kind.anti_shock}"))
    if kind.guns:
        facts.append(("Guns", _guns(kind.guns)))
    if kind.truck:
        facts += _truck_report(kind.truck)
    facts.append(("Abilities", _abilities(kind)))
    facts.append(("Value", counted(kind.points, "point")))
    return facts


def _condition(regiment: Regiment) -> str:
    supply_state = "In supply" if regiment.supplied else "Out of supply"
    parts = ["Isolated" if regiment.isolated else supply_state]
    parts.append("action ready" if regiment.has_action else "action spent")
    if regiment.entrenched:
        parts.append("entrenched")
    if regiment.concealed:
        parts.append("hidden")
    return ", ".join(parts)


def _steps(regiment: Regiment) -> str:
    parts = [f"{regiment.steps} of {regiment.full_steps}"]
    if regiment.regular_losses:
        parts.append(f"{regiment.regular_losses} lost")
    parts += [f"one back in {counted(turns, 'turn')}" for turns in regiment.countdowns]
    if regiment.fresh_losses:
        parts.append(f"{regiment.fresh_losses} lost this turn")
    return "; ".join(parts)


def _strength(state: OperationalState, regiment: Regiment) -> str:
    text = f"{state.attack(regiment)} attack, {state.defence(regiment)} defence" if regiment.revealed else _UNKNOWN
    if bonus := state.integrity(regiment):
        text += f", with {bonus}% for integrity"
    if regiment.morale:
        text += f"; morale {regiment.morale:+}%"
    return text


def _ops_left(regiment: Regiment) -> str:
    text = f"{ops(regiment.ops)} left"
    if not regiment.is_carried:
        normal = ops(regiment.allowance(extended=False))
        extended = ops(regiment.allowance(extended=True))
        text += f"; normal {normal}, extended {extended}"
    return text


def _reserve(state: OperationalState, regiment: Regiment) -> str:
    """A gauge of a unit's reserve, and what it will be next turn."""
    filled = _GAUGE_LENGTH * regiment.reserve // (2 * regiment.kind.most_reserve)
    gauge = "■" * filled + "□" * (_GAUGE_LENGTH - filled)
    if upkeep.would_refit(state, regiment):
        next_turn = f"{ops(upkeep.refitted_reserve(state, regiment, regiment.closing_reserve))}, with a refit"
    else:
        next_turn = ops(regiment.closing_reserve)
    return f"{gauge} {ops(regiment.reserve)}; next turn {next_turn}"


def _evolution(state: OperationalState, evolution: Evolution) -> str:
    """What a unit is to turn into, and when."""
    parts = [state.scenario.table("definitions")[evolution.into].title]
    if evolution.turn > state.turn:
        parts.append(f"from {turn_text(state, evolution.turn)}")
    if evolution.trigger and evolution.trigger not in state.triggers.fired:
        parts.append("when events allow")
    if evolution.out_of_line:
        parts.append("once in supply with no enemy adjacent")
    if evolution.full_strength:
        parts.append("at full strength")
    return ", ".join(parts)


def own_report(state: OperationalState, regiment: Regiment) -> Facts:
    """All about a unit, for its own side."""
    kind = regiment.kind
    facts = [
        ("State", _condition(regiment)),
        ("Steps", _steps(regiment)),
        ("Strength", _strength(state, regiment)),
        ("Bullets", f"{regiment.bullets} of {kind.bullets}"),
        ("OPs", _ops_left(regiment)),
    ]
    facts += fixed_report(state, regiment.formation)
    facts += leader_report(regiment.leader, state.settings.leaders)
    if regiment.supply_change:
        facts.append(("Supply level", f"{supply.unit_level(state, regiment)}%"))
    if regiment.next_evolution:
        facts.append(("Becomes", _evolution(state, regiment.next_evolution)))
    if regiment.mode in _MODES:
        facts.append(("Mode", _MODES[regiment.mode]))
    if kind.most_reserve:
        facts.append(("Reserve", _reserve(state, regiment)))
    replacements = titled(kind.replacements)
    if kind.timed:
        replacements += f"; {regiment.timed_replacements} timed"
    facts.append(("Replacements", replacements))
    if kind.truck:
        level = titled(BURST_LEVELS[regiment.burst_level])
        allowance = supply.trace_allowance(state, regiment, kind.truck)
        facts.append(("Burst", f"{level}; {counted(regiment.crates, 'crate')}; traces {allowance:g} OPs"))
    if regiment.mode == "amphibious":
        hexes = state.settings.landings.range
        facts.append(("Landing", f"Enemy steps within {hexes} hexes of the beach cause losses"))
    return facts + definition_report(kind, regiment)


def enemy_report(state: OperationalState, regiment: Regiment) -> Facts:
    """What shows of an enemy unit that is fully exposed."""
    parts = [f"{regiment.steps} of {regiment.full_steps} steps"]
    if regiment.entrenched:
        parts.append("entrenched")
    if regiment.isolated:
        parts.append("isolated")
    leader = leader_report(regiment.leader, state.settings.leaders)
    return [("State", ", ".join(parts)), *leader, *definition_report(regiment.kind, regiment)]


def landing_risk(state: OperationalState, regiment: Regiment) -> str:
    """What a unit would risk by landing where it is, as far as its side can tell."""
    risk = unit_actions.landing_risk(state, regiment, as_known=True)
    dice = f"{counted(risk.dice, 'die', 'dice')}, each hitting on {risk.hits_on}+" if risk.dice else "no dice"
    noun = "known enemy step" if state.may_be_unseen(1 - regiment.side) else "enemy step"
    return f"{counted(risk.enemy_steps, noun)} within {state.settings.landings.range} hexes: {dice}"


def division_report(state: OperationalState, formation: str) -> Facts:
    """The integrity of the division that a formation is, or is part of. It is empty if there is none."""
    divisions = [above.id for above in state.scenario.chain_of_command(formation) if above.id in state.division_members]
    if not divisions:
        return []
    rules = state.divisions[divisions[0]]
    facts = [("Integrity", f"+{rules.integrity}% within {counted(rules.radius, 'hex', 'hexes')}")]
    for regiment in state.division_members[divisions[0]]:
        if regiment.status == "active":
            text = "In integrity" if state.integrity(regiment) else "Out of integrity"
        else:
            text = status(state, regiment)
        facts.append((heading(state, regiment), text))
    return facts
