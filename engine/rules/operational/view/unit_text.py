"""Units and formations, as counters and in words."""

import re

from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.views import CounterFace, Facts, Readiness
from engine.rules.operational.mechanics import supply, unit_actions, upkeep
from engine.rules.operational.schema.definitions import LEVELS, Definition
from engine.rules.operational.schema.schedules import WEATHERS
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_ECHELONS = {"company": "I", "battalion": "II", "regiment": "III", "brigade": "X", "division": "XX"}
_QUALITIES = {"elite": 1, "standard": 0, "substandard": -1}
_MODES = {"land": "", "amphibious": "In landing craft", "truck": "On trucks", "rail": "On a train"}


def ops(halves: int) -> str:
    return f"{halves / 2:g}"


def insignia(scenario: Scenario, division: str) -> str:
    """As the designer gave it, or else the division's number or initials."""
    formation = scenario.formations[division]
    number = re.match(r"\d{1,3}", formation.title)
    given = formation.data.get("insignia")
    return str(given or (number[0] if number else "".join(word[0] for word in formation.title.split()[:2])))[:4]


def face(
    kind: Definition, steps: int, attack: int | str, defence: int | str, badge: str, dug_in: bool = False
) -> CounterFace:
    """Artillery shows its shifts and range in place of an attack strength."""
    label = (
        f"{attack}-{defence}"
        if kind.role == "combat"
        else f"+{kind.guns.attack}/{kind.guns.range}"
        if kind.guns
        else f"({defence})"
    )
    return CounterFace(
        kind.symbol,
        label,
        _ECHELONS[kind.size],
        steps,
        len(kind.defence),
        False,
        _QUALITIES[kind.quality],
        badge,
        dug_in,
    )


def face_in_play(state: OperationalState, regiment: Regiment, bonuses: bool) -> CounterFace:
    attack, defence = (
        (state.attack(regiment), state.defence(regiment)) if bonuses else (regiment.attack, regiment.defence)
    )
    badge = insignia(state.scenario, regiment.division) if regiment.division else ""
    return face(
        regiment.kind,
        regiment.steps,
        attack if regiment.proven else "?",
        defence if regiment.proven else "?",
        badge,
        regiment.entrenched,
    )


def readiness(regiment: Regiment) -> Readiness:
    if regiment.supplied:
        return "ready" if regiment.action else "acted"
    return "isolated" if regiment.isolated else "unsupplied" if regiment.action else "unsupplied_acted"


def _figures(figures: list[int], proven: bool) -> str:
    return ", ".join(map(str, figures)) if proven else "?"


def definition_report(kind: Definition, regiment: Regiment | None = None) -> Facts:
    drawn, proven = (regiment.drawn, regiment.proven) if regiment else (int, True)
    abilities = [titled(one) for one in kind.abilities]
    abilities += [
        f"{name} to {reach}"
        for name, reach in (("Flak", kind.flak), ("Anti-partisan", kind.anti_partisan))
        if reach is not None
    ]
    facts = [
        (
            "Type",
            f"{titled(kind.quality)} {kind.symbol.replace('_', ' ')} {kind.size}, {kind.movement.replace('_', ' ')}",
        )
    ]
    facts += [("Attack by step", _figures([*map(drawn, kind.attack)], proven))] * (kind.role == "combat")
    facts += [("Defence by step", _figures([*map(drawn, kind.defence)], proven))]
    facts += [
        ("Shock", f"{(regiment.shock if regiment else kind.shock) if proven else '?'}; anti-shock {kind.anti_shock}")
    ]
    if guns := kind.guns:
        more = f"; bombards on {guns.bombard}+" * bool(guns.bombard) + "; interdicts" * guns.interdicts
        facts.append(("Guns", f"Range {guns.range}; +{guns.attack} in attack, +{guns.defence} in defence{more}"))
    if truck := kind.truck:
        sizes = (
            f"{titled(weather)}: {'/'.join(map(str, truck.bursts[place][::-1]))}"
            for place, weather in enumerate(WEATHERS)
        )
        facts += [
            ("Burst OPs", "\n".join(sizes)),
            ("Supply", f"Traces as {truck.trace}, bursts as {truck.burst}" + "; feeds trucks" * truck.transfer),
        ]
    return [*facts, ("Abilities", ", ".join(abilities) or "None"), ("Value", counted(kind.points, "point"))]


def _steps(regiment: Regiment) -> str:
    regular = regiment.full_steps - regiment.steps - len(regiment.countdowns)
    parts = [f"{regiment.steps} of {regiment.full_steps}", *[f"{regular} lost"] * bool(regular)]
    parts += [f"one back in {counted(turns, 'turn')}" for turns in regiment.countdowns]
    return "; ".join(parts + [f"{regiment.fresh_losses} lost this turn"] * bool(regiment.fresh_losses))


def _strength(state: OperationalState, regiment: Regiment) -> str:
    bonus = state.integrity(regiment)
    figures = f"{state.attack(regiment)} attack, {state.defence(regiment)} defence"
    return (figures if regiment.proven else "?") + f", with {bonus}% for integrity" * bool(bonus)


def own_report(battle: OperationalState, regiment: Regiment) -> Facts:
    kind = regiment.kind
    refit = upkeep.would_refit(battle, regiment)
    state = ["Isolated" if regiment.isolated else "In supply" if regiment.supplied else "Out of supply"]
    state += ["action ready" if regiment.action else "action spent", *["entrenched"] * regiment.entrenched]
    following = min(regiment.banked + upkeep.refit_gain(battle, regiment) * refit, 2 * kind.most_reserve)
    gauge = "■" * (filled := regiment.reserve * 5 // max(kind.most_reserve, 1)) + "□" * (10 - filled)
    allowances = f"; normal {ops(regiment.allowance(False))}, extended {ops(regiment.allowance(True))}"
    facts = [
        ("State", ", ".join(state)),
        ("Steps", _steps(regiment)),
        ("Strength", _strength(battle, regiment)),
        ("Bullets", f"{regiment.bullets} of {kind.bullets}"),
        ("OPs", f"{ops(regiment.ops)} left" + allowances * (regiment.mode == "land" and not regiment.afloat)),
        *[("Mode", _MODES[regiment.mode])] * (regiment.mode != "land"),
        *[("Reserve", f"{gauge} {ops(regiment.reserve)}; next turn {ops(following)}" + ", with a refit" * refit)]
        * bool(kind.most_reserve),
        ("Replacements", titled(kind.replacements) + f"; {regiment.timed} timed" * bool(kind.timed)),
    ]
    if kind.truck:
        allowed = supply.allowance(battle, regiment.country, kind.truck)
        facts.append(
            ("Burst", f"{titled(LEVELS[regiment.level])}; {counted(regiment.crates, 'crate')}; traces {allowed:g} OPs")
        )
    if regiment.mode == "amphibious":
        facts.append(
            ("Landing", f"Enemy steps within {battle.settings.landings.range} hexes of the beach cause losses")
        )
    return facts + definition_report(kind, regiment)


def landing(state: OperationalState, regiment: Regiment) -> str:
    risk = unit_actions.landing_risk(state, regiment, as_known=True)
    reach = state.settings.landings.range
    dice = f"{counted(risk.dice, 'die', 'dice')}, each hitting on {risk.hits_on}+" if risk.dice else "no dice"
    noun = "known enemy step" if state.armies[1 - regiment.side].hidden else "enemy step"
    return f"{counted(risk.enemy_steps, noun)} within {reach} hexes: {dice}"


def standing(state: OperationalState, regiment: Regiment) -> str:
    if regiment.state == "waiting":
        return f"Arrives on turn {regiment.due}" if regiment.due else "Not yet released"
    return {"active": "On the map", "lost": "Destroyed", "withdrawn": "Withdrawn"}[regiment.state]


def division_report(state: OperationalState, formation: str) -> Facts:
    chain = (one.id for one in state.scenario.chain_of_command(formation) if one.id in state.members)
    if (division := next(chain, None)) is None:
        return []
    rules = state.divisions[division]
    members = state.members[division]
    together = "In integrity" if state.integrity(members[0]) else "Out of integrity"
    lines = (
        (
            state.scenario.units[regiment.id].title[:24],
            together if regiment.state == "active" else standing(state, regiment),
        )
        for regiment in members
    )
    return [("Integrity", f"+{rules.integrity}% within {counted(rules.radius, 'hex', 'hexes')}"), *lines]
