"""Who acts when: initiative under both command rules, deferring and reorganising."""

from collections.abc import Iterator
from fractions import Fraction

from engine.play.events import Event
from engine.rules.tactical.battle import Battle, Go, RollCall
from engine.rules.tactical.declared import BEST_RATING
from engine.rules.tactical.troops import Troop


def agility(battle: Battle, formation: str, troops: list[Troop]) -> Fraction:
    """Supply counts only under advanced command."""
    ratings = battle.ratings[formation]
    rated = battle.morale[formation] + ratings.control + ratings.supply * battle.settings.advanced_command
    return Fraction(sum([rated + troop.allowance for troop in troops]), len(troops))


def reorganise(battle: Battle) -> Iterator[Event]:
    rules, dice = battle.settings.command, battle.dice
    battle.reorganising = []
    for id, troops in battle.formations().items():
        chance = (rules.steady - battle.morale[id]) * rules.reorganising / 100
        if chance > 0 and (roll := dice.share()) < chance:
            battle.reorganising.append(id)
            rallied = dice.chance(rules.rallying / 100) and battle.morale[id] < battle.ratings[id].morale
            battle.morale[id] += rallied
            for troop in troops:
                troop.hold_fire = False
            facts = {"formation": id, "morale": battle.morale[id], "rallied": rallied}
            yield battle.private(
                "reorganise",
                facts | {"chance": min(chance, 1), "roll": round(roll, 4)},
                to=battle.audience(troops[0].side),
            )


def line_up(battle: Battle) -> Iterator[Event]:
    """Settle the order of the turn's goes."""
    formations, dice = battle.formations(), battle.dice
    agilities = {id: agility(battle, id, troops) for id, troops in formations.items()}
    if battle.settings.advanced_command:
        rolled = {id: own + dice.roll(battle.settings.command.agility_die) - 1 for id, own in agilities.items()}
        ties = {id: dice.share() for id in rolled}
        ranked = sorted(rolled, key=lambda id: (-rolled[id], ties[id]))
        battle.waiting = [Go(battle.seat_of[id], id) for id in ranked if id not in battle.reorganising]
        return
    by_side = [[own for id, own in agilities.items() if formations[id][0].side == side] for side in (0, 1)]
    means = [Fraction(sum(own), max(len(own), 1)) for own in by_side]
    first = dice.roll(2) - 1 if means[0] == means[1] else means.index(max(means))
    battle.waiting = [Go(seat) for seat in sorted(battle.seat_sides, key=lambda seat: battle.seat_sides[seat] != first)]
    facts = {"first": battle.sides[first]}
    ratings = {"ratings": {side: round(float(mean), 2) for side, mean in zip(battle.sides, means, strict=True)}}
    yield battle.by_seat("initiative", facts | ratings, dict.fromkeys(battle.seat_sides, facts))


def roll_call(battle: Battle) -> RollCall:
    """It is kept for as long as it holds."""
    (seat, formation), seat_of, reorganising = battle.waiting[0], battle.seat_of, battle.reorganising
    forces = battle.forces[battle.seat_sides[seat]]
    if battle.roll_call.moment != (moment := (battle.turn, seat, formation, len(forces), len(battle.reserve))):
        addressed = (
            one for one in forces if (one.formation == formation if formation else seat_of[one.formation] == seat)
        )
        troops = [one for one in addressed if one.formation not in reorganising]
        by_pace = sorted([one for one in troops if not one.resting], key=lambda one: -battle.paces[one.id])
        gunners = [one for one in by_pace if one.kit.indirect_range or (one.carrier and one.carrier.indirect_range)]
        battle.roll_call = RollCall(moment, troops, by_pace, gunners)
    return battle.roll_call


def rest(battle: Battle, troop: Troop) -> None:
    call, troop.resting = roll_call(battle), True
    call.by_pace.remove(troop)
    if troop in call.gunners:
        call.gunners.remove(troop)


def in_communication(battle: Battle) -> list[Troop]:
    """The units that can be given orders now."""
    return roll_call(battle).troops if battle.waiting else []


def passing_over(battle: Battle) -> float:
    """The chance that the active formation, if it defers, does not come up again."""
    troops, board = in_communication(battle), battle.scenario.board
    on_roads = sum(bool(board.flat("road")[troop.cell] | board.flat("track")[troop.cell]) for troop in troops)
    if on_roads * 2 > len(troops):
        return 0
    return min(
        1, (BEST_RATING - battle.ratings[troops[0].formation].control) * battle.settings.command.passing_over / 100
    )


def defer(battle: Battle) -> Event:
    chance, roll, go = passing_over(battle), battle.dice.share(), battle.waiting.pop(0)
    if roll >= chance:
        battle.waiting.append(go)
    facts = {"formation": go.formation, "passed_over": roll < chance, "chance": chance, "roll": round(roll, 4)}
    return battle.private("defer", facts, to=battle.audience(battle.seat_sides[go.seat]))
