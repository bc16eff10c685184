"""Checks that a seat, human or computer, is shown nothing that it does not know."""

from random import Random
from typing import Any

from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.play.events import Event
from engine.play.game import Game
from engine.play.ruleset import LEVELS
from engine.play.testing.case import SEEDS, Case, any_order, positions
from engine.play.undo import undo_refusal
from engine.play.views import View

Shown = dict[object, object]
"""Things that a seat is shown, each by what it is, so that a failure can name the leak."""

_ABOUT_THE_WHOLE_GAME = "counters", "flags", "stakes", "situation", "reports", "map_changes", "sites", "standings"


def _listed(cells: Any) -> object:
    return None if cells is None else cells.tolist()


def _about_units(view: View, scenario: Scenario, enemy_hexes: list[Hex], dice: Random) -> Shown:
    grid = scenario.board.grid
    shown: Shown = {("formation", id): view.formation_report(id) for id in scenario.formations}
    for unit in scenario.units:
        shown["unit", unit] = [view.report(unit), view.reach(unit), view.route(unit), _listed(view.field_of_view(unit))]
        shown["actions", unit] = [view.actions(unit), view.toggles(unit)]
        for at in grid.hex(dice.randrange(grid.size)), *dice.sample(enemy_hexes, min(len(enemy_hexes), 2)):
            shown["pointing", unit, at] = [view.previews(unit, at), view.aim(unit, at)]
            shown["hex", at] = view.hex_report(at)
    return shown


def _aids(view: View, scenario: Scenario, enemy_hexes: list[Hex]) -> Shown:
    shown: Shown = {"desks": [(desk.note, desk.shares, desk.plans, desk.fields, desk.choices) for desk in view.desks()]}
    for country in scenario.countries:
        shown["aids", country] = [view.searches(country), view.advice(country)]
        shown["assets", country] = [(asset.left, _listed(asset.legal())) for asset in view.assets(country)]
        for at in enemy_hexes:
            shown["attack", country, at] = view.engagement(at, country, frozenset(scenario.units))
    return shown


def _all_that_is_shown(game: Game, seat: str, seed: int) -> Shown:
    view = game.view(seat)
    dice = Random(seed)
    scenario = game.scenario
    enemy_hexes = [counter.at for counter in view.counters() if counter.formation is None]
    shown: Shown = {name: getattr(view, name)() for name in _ABOUT_THE_WHOLE_GAME}
    shown |= {"turn": view.turn, "scores": view.scores, "in sight": _listed(view.in_sight())}
    shown["goals"] = game.victory(seat)
    shown |= _about_units(view, scenario, enemy_hexes, dice)
    shown |= _aids(view, scenario, enemy_hexes)
    for overlay in game.ruleset.overlays:
        shading = view.shading(overlay, dice.choice(list(scenario.units)), dice.choice(list(scenario.countries)))
        areas = [area.cells.tolist() for area in shading.areas]
        shown["overlay", overlay] = [areas, shading.figures, shading.paths, shading.sites, shading.arrows]
    if game.decision and game.decision.seat == seat:
        shown["decision"] = game.decision
        for level in LEVELS:
            shown["computer", level] = game.computer_order(level)
        shown["refusals"] = [game.refusal(any_order(game, dice)) for _ in range(20)]
    return shown


def _redesign(game: Game, scenario: Scenario, seat: str, dice: Random) -> None:
    """Change what is secret under any rules: the enemy's orders and briefing, and the designer's notes."""
    own = scenario.side_of(scenario.seats[seat])
    places = [unit.at for unit in scenario.units.values() if unit.at] or [scenario.board.grid.hex(0)]
    stances = list(game.ruleset.schema.stances)
    for id, side in scenario.sides.items():
        if id != own:
            scenario.sides[id] = side.but(briefing="Another plan")
            for formation in scenario.formations_of_side(id):
                orders = {"stance": dice.choice(stances), "waypoints": [dice.choice(places)], "hold_until": 2}
                scenario.formations[formation.id] = formation.but(orders=orders)
    scenario.units = {id: unit.but(notes="A note") for id, unit in scenario.units.items()}


def _disturbed(case: Case, game: Game, seat: str, dice: Random) -> Game:
    """Another game, which is the same as far as a seat can tell."""
    position = game.position()
    scenario = game.scenario.copy()
    _redesign(game, scenario, seat, dice)
    if case.disturb:
        case.disturb(game, position.state, scenario, seat, dice)
    return Game(game.ruleset, scenario, game.seed, position)


def changing_what_is_hidden_changes_nothing_that_is_shown(case: Case) -> None:
    """That includes the computer's next order, and the reasons for refusing orders."""
    for seed in SEEDS:
        dice = Random(seed)
        changed = 0
        for number, game in enumerate(positions(case.start(seed), "moderate")):
            if number % len(SEEDS) != seed:
                continue
            for seat in game.scenario.seats:
                other = _disturbed(case, game, seat, dice)
                if other.position() != game.position():
                    changed += 1
                truly = _all_that_is_shown(game, seat, number)
                otherwise = _all_that_is_shown(other, seat, number)
                leaks = [key for key in truly | otherwise if truly.get(key) != otherwise.get(key)]
                assert not leaks, f"With seed {seed}, after {number} orders, {seat} learns a secret from: {leaks}"
        assert changed > 3 or not case.disturb, "`disturb` hardly changes anything, so little has been tested."


def _seen_by(seat: str, events: list[Event]) -> list[Event]:
    return [seen for event in events if (seen := event.seen_by(seat))]


def an_order_that_a_match_lets_a_player_undo_has_told_him_nothing(case: Case) -> None:
    for seed in 1, 2:
        game = case.start(seed)
        dice = Random(seed)
        while game.decision:
            seat = game.decision.seat
            order = game.computer_order("random" if dice.random() < 0.5 else "moderate")
            other = _disturbed(case, game, seat, dice)
            events = game.apply(order)
            if game.decision and dice.random() < 0.5 and not undo_refusal(game, len(game.moves) - 1, strict=True):
                same_events = _seen_by(seat, events) == _seen_by(seat, other.apply(order))
                same_counters = game.view(seat).counters() == other.view(seat).counters()
                assert same_events, f"{order!r} can be undone, though its events tell a secret."
                assert same_counters, f"{order!r} can be undone, though it shows a secret."
