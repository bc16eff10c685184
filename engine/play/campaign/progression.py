"""Setting up each scenario of a campaign from the one before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.edit.edits import put, remove
from engine.edit.transfers import Detachment, graft
from engine.generate.deployment import deploy_units
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Hex
from engine.model.problems import errors
from engine.model.records import About, Formation, Orders, Unit
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign, Progress
from engine.play.game import Game
from engine.play.ruleset import Ruleset

_MAP_SEEDS = 1_000_000_000
"""How many seeds a `Landscape` can have. A game's may be larger."""


def random_chain(ruleset: Ruleset, scenario: Scenario) -> Progress | None:
    """The campaign that a single scenario starts, if its rules have them. The target is both forces' value."""
    if not ruleset.campaigns:
        return None
    staff = ruleset.staff(scenario)
    target = sum(staff.value(unit) for side in scenario.sides for unit in scenario.units_of_side(side))
    return Progress(target)


def opening(plan: Campaign) -> tuple[Scenario, Progress]:
    """The first scenario of a designer's campaign, and the progress before it is played."""
    first = next(iter(plan.chapters))
    return plan.chapters[first].scenario.copy(), Progress(plan=plan, chapter=first)


def campaign_problems(plan: Campaign, ruleset_named: Callable[[str], Ruleset]) -> Iterator[str]:
    """Why a campaign cannot be played as it stands."""
    if not plan.chapters:
        yield "The campaign has no scenarios."
        return
    chapters = list(plan.chapters.values())
    ruleset_id = chapters[0].scenario.ruleset
    for chapter in chapters:
        scenario = chapter.scenario
        name = f"“{scenario.about.title}”"
        if scenario.ruleset != ruleset_id:
            yield f"{name} uses other rules than the first scenario."
        elif found := errors(ruleset_named(ruleset_id).problems(scenario, thorough=False)):
            yield f"{name} cannot be played yet: {found[0].message}"
        if any(next_id not in plan.chapters for next_id in chapter.following.values()):
            yield f"{name} leads to a scenario that is not in the campaign."


def sequel(game: Game, progress: Progress) -> tuple[Scenario, Progress]:
    """The scenario that follows a finished game, in a campaign that is not yet decided. The optional rules stay."""
    last = game.scenario
    progress = progress.after(last, game.outcome)
    veterans = _veterans(game)
    next_chapter = progress.next_chapter
    if progress.plan is None or next_chapter is None:
        return _random_sequel(game, veterans, len(progress.battles)), progress
    scenario = progress.plan.chapters[next_chapter].scenario.copy()
    rules_in_use = {rule: last.settings[rule] for rule in game.ruleset.optional_rules if last.settings.get(rule)}
    scenario.settings = scenario.settings | rules_in_use
    if veterans.units:
        carried = Detachment.of(veterans, progress.plan.chapters[progress.chapter].carried, ())
        for formation in carried.formations:
            _carry_over(game.ruleset, veterans, formation, scenario)
    return scenario, replace(progress, chapter=next_chapter)


def _veterans(game: Game) -> Scenario:
    """A finished game's scenario, with its forces as they go on to the next battle."""
    formations, units = game.veterans()
    return replace(
        game.scenario,
        formations=game.scenario.formations | {formation.id: formation for formation in formations},
        units={unit.id: unit for unit in units},
    )


def _carry_over(ruleset: Ruleset, veterans: Scenario, formation: Formation, scenario: Scenario) -> None:
    """Put a veteran formation into the next scenario.

    It takes the place of its namesake there, with that one's hexes and orders. With none, it joins its side.
    """
    old_side = veterans.side_of(formation)
    if old_side is None:
        return
    # Sides are matched by their order, since the two scenarios may have different ids for them.
    side = list(scenario.sides)[list(veterans.sides).index(old_side)]
    survivors = tuple(unit for unit in veterans.units.values() if unit.formation == formation.id)
    namesake = next((other for other in scenario.formations_of_side(side) if other.title == formation.title), None)
    if namesake:
        stand_ins = [unit for unit in scenario.units.values() if unit.formation == namesake.id]
        remove("units", [unit.id for unit in stand_ins]).apply(scenario)
        put("formations", namesake.but(data=formation.data)).apply(scenario)
        country = namesake.country
        parent = namesake.id
        arriving = Detachment((), survivors)
    elif survivors:
        stand_ins = []
        country = next(id for id, candidate in scenario.countries.items() if candidate.side == side)
        parent = None
        arriving = Detachment((formation,), survivors)
    else:
        return
    edit, copies = graft(scenario, ruleset.schema, arriving.alone(veterans, ruleset.schema), country, parent)
    edit.apply(scenario)
    _place_veterans(ruleset, scenario, copies.units, stand_ins, claimed={unit.title for unit in survivors})


def _place_veterans(
    ruleset: Ruleset, scenario: Scenario, veterans: Sequence[Unit], stand_ins: list[Unit], claimed: set[str]
) -> None:
    """Put each veteran where a stand-in stood, if the rules allow, and deploy the rest unless they arrive later.

    A veteran takes the hex of its namesake, or else of a stand-in whose title no veteran has `claimed`.
    """
    unplaced = []
    for unit in veterans:
        namesakes = [stand_in for stand_in in stand_ins if stand_in.title == unit.title]
        unclaimed = [stand_in for stand_in in stand_ins if stand_in.title not in claimed]
        if candidates := namesakes or unclaimed:
            stand_in = candidates[0]
            stand_ins = [other for other in stand_ins if other is not stand_in]
            if stand_in.at and _may_stand(ruleset, scenario, unit, stand_in.at):
                put("units", unit.but(at=stand_in.at, facing=stand_in.facing)).apply(scenario)
                continue
        if not scenario.arriving_with(unit.formation):
            unplaced.append(unit)
    if unplaced:
        deploy_units(scenario, ruleset.staff(scenario), unplaced).apply(scenario)


def _may_stand(ruleset: Ruleset, scenario: Scenario, unit: Unit, at: Hex) -> bool:
    return not ruleset.staff(scenario).refuse_hex(unit, at, scenario.stacks().get(at, []))


def _random_sequel(game: Game, veterans: Scenario, battles_fought: int) -> Scenario:
    """A battle on a new map, in which the last one's winner attacks with his veterans.

    The loser has a new force of his former value. After a draw, both sides' veterans advance.
    """
    ruleset = game.ruleset
    last = game.scenario
    seed = game.seed + battles_fought
    scenario = _on_new_map(veterans, seed)
    loser = None
    budgets: dict[str, int] = {}
    if game.outcome and game.outcome.winner:
        loser = next(side for side in last.sides if side != game.outcome.winner)
        budgets = _withdraw_loser(ruleset, last, scenario, loser)
    scenario.formations = {
        id: formation.but(orders=Orders(), arrival=None, setup_zone=None)
        for id, formation in scenario.formations.items()
    }
    if budgets:
        ruleset.forces_to_budget(scenario, budgets, seed).apply(scenario)
    ruleset.random_deployment(scenario, seed, defender=loser).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=loser is not None)
    return scenario


def _on_new_map(old: Scenario, seed: int) -> Scenario:
    """A scenario's forces and settings on a random map like its own, without anything that belonged to the old one."""
    survey = old.board.survey.but(tracing=None, earth=None)
    board = random_board(old.board.grid, Landscape(seed=seed % _MAP_SEEDS), survey)
    return replace(
        old.copy(),
        board=replace(board, terrain_types=old.board.terrain_types),
        about=About(author=old.about.author),
        sides={id: side.but(briefing="") for id, side in old.sides.items()},
        objectives={},
        markers={},
        triggers={},
        painted={},
    )


def _withdraw_loser(ruleset: Ruleset, last: Scenario, scenario: Scenario, loser: str) -> dict[str, int]:
    """Take the loser's veterans out of the next scenario, and return each of his countries' budgets for a new force.

    A country with no templates to buy from gets back the force that it began the last scenario with.
    """
    staff = ruleset.staff(last)
    budgets = {}
    for country in last.countries.values():
        if country.side != loser:
            continue
        formations = {id: formation for id, formation in last.formations.items() if formation.country == country.id}
        units = {id: unit for id, unit in last.units.items() if unit.formation in formations}
        scenario.units = {id: unit for id, unit in scenario.units.items() if id not in units}
        scenario.formations = {id: formation for id, formation in scenario.formations.items() if id not in formations}
        if country.nation in ruleset.catalogue.nations:
            budgets[country.id] = sum(staff.value(unit) for unit in units.values())
        else:
            scenario.formations |= formations
            scenario.units |= units
    return budgets
