"""Setting up each scenario of a campaign from the one before."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from engine.edit.edits import put, remove
from engine.edit.transfers import Detachment, graft
from engine.generate.deployment import deploy_units
from engine.generate.maps import Landscape, random_board
from engine.model.problems import errors
from engine.model.records import About, Formation, Orders, Unit
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign, Progress
from engine.play.game import Game
from engine.play.ruleset import Ruleset


def random_chain(ruleset: Ruleset, scenario: Scenario) -> Progress | None:
    """The campaign that a single scenario starts, if its rules have them. The target is both forces' value."""
    staff = ruleset.staff(scenario)
    target = sum(staff.value(unit) for side in scenario.sides for unit in scenario.units_of_side(side))
    return Progress(target) if ruleset.campaigns else None


def opening(plan: Campaign) -> tuple[Scenario, Progress]:
    first = next(iter(plan.chapters))
    return plan.chapters[first].scenario.copy(), Progress(plan=plan, chapter=first)


def campaign_problems(plan: Campaign, ruleset_named: Callable[[str], Ruleset]) -> Iterator[str]:
    """Why a campaign cannot be played as it stands."""
    if not plan.chapters:
        yield "The campaign has no scenarios."
    rules = next((one.scenario.ruleset for one in plan.chapters.values()), "")
    for chapter in plan.chapters.values():
        scenario = chapter.scenario
        name = f"“{chapter.scenario.about.title}”"
        if scenario.ruleset != rules:
            yield f"{name} uses other rules than the first scenario."
        elif found := errors(ruleset_named(rules).problems(scenario, thorough=False)):
            yield f"{name} cannot be played yet: {found[0].message}"
        if any(to not in plan.chapters for to in chapter.following.values()):
            yield f"{name} leads to a scenario that is not in the campaign."


def sequel(game: Game, progress: Progress) -> tuple[Scenario, Progress]:
    """The scenario that follows a finished game, in a campaign that is not yet decided. The optional rules stay."""
    progress = progress.after(game.scenario, game.outcome)
    last = game.scenario
    formations, units = game.veterans()
    veterans = replace(
        last, formations=last.formations | {one.id: one for one in formations}, units={unit.id: unit for unit in units}
    )
    if progress.plan is None or (following := progress.next_chapter) is None:
        return _random_sequel(game, veterans, len(progress.battles)), progress
    scenario = progress.plan.chapters[following].scenario.copy()
    scenario.settings = scenario.settings | {
        rule: last.settings[rule] for rule in game.ruleset.optional_rules if last.settings.get(rule)
    }
    for formation in (
        Detachment.of(veterans, progress.plan.chapters[progress.chapter].carried, ()).formations if units else ()
    ):
        _carry_over(game.ruleset, veterans, formation, scenario)
    return scenario, replace(progress, chapter=following)


def _carry_over(ruleset: Ruleset, veterans: Scenario, formation: Formation, scenario: Scenario) -> None:
    """A formation takes the place of its namesake, with that one's hexes and orders. With none, it joins its side."""
    if (old_side := veterans.side_of(formation)) is None:
        return
    side = list(scenario.sides)[list(veterans.sides).index(old_side)]
    own = tuple(unit for unit in veterans.units.values() if unit.formation == formation.id)
    host = next((one for one in scenario.formations_of_side(side) if one.title == formation.title), None)
    stand_ins = [unit for unit in scenario.units.values() if host and unit.formation == host.id]
    remove("units", [unit.id for unit in stand_ins]).apply(scenario)
    if host:
        put("formations", host.but(data=formation.data)).apply(scenario)
    country = host.country if host else next(id for id, one in scenario.countries.items() if one.side == side)
    source = Detachment((formation,) * bool(own and not host), own).alone(veterans, ruleset.schema)
    edit, copies = graft(scenario, ruleset.schema, source, country, host.id if host else None)
    edit.apply(scenario)
    homeless = list[Unit]()
    for unit in copies.units:
        model = next((one for one in stand_ins if one.title == unit.title), None)
        model = model or next((one for one in stand_ins if one.title not in {mine.title for mine in own}), None)
        stand_ins = [one for one in stand_ins if one is not model]
        if (
            model
            and model.at
            and not ruleset.staff(scenario).refuse_hex(unit, model.at, scenario.stacks().get(model.at, []))
        ):
            put("units", unit.but(at=model.at, facing=model.facing)).apply(scenario)
        elif not scenario.arriving_with(unit.formation):
            homeless.append(unit)
    if homeless:
        deploy_units(scenario, ruleset.staff(scenario), homeless).apply(scenario)


def _random_sequel(game: Game, veterans: Scenario, fought: int) -> Scenario:
    """On a new map the winner attacks with his veterans. The loser has a new force of his former value."""
    ruleset = game.ruleset
    last = game.scenario
    seed = game.seed + fought
    winner = game.outcome.winner if game.outcome else None
    loser = next((side for side in last.sides if winner and side != winner), None)
    board = random_board(
        last.board.grid, Landscape(seed=seed % 1_000_000_000), last.board.survey.but(tracing=None, earth=None)
    )
    scenario = replace(
        veterans.copy(),
        board=replace(board, terrain_types=last.board.terrain_types),
        about=About(author=last.about.author),
    )
    scenario.objectives = {}
    scenario.markers = {}
    scenario.triggers = {}
    scenario.painted = {}
    scenario.sides = {id: side.but(briefing="") for id, side in last.sides.items()}
    staff = ruleset.staff(last)
    budgets = dict[str, int]()
    for country in (one for one in last.countries.values() if one.side == loser and loser):
        formations = {id: formation for id, formation in last.formations.items() if formation.country == country.id}
        units = {id: unit for id, unit in last.units.items() if unit.formation in formations}
        scenario.units = {id: unit for id, unit in scenario.units.items() if id not in units}
        scenario.formations = {id: formation for id, formation in scenario.formations.items() if id not in formations}
        if country.nation in ruleset.catalogue.nations:
            budgets[country.id] = sum(map(staff.value, units.values()))
        else:
            scenario.formations, scenario.units = scenario.formations | formations, scenario.units | units
    scenario.formations = {
        id: formation.but(orders=Orders(), arrival=None, setup_zone=None)
        for id, formation in scenario.formations.items()
    }
    if budgets:
        ruleset.forces_to_budget(scenario, budgets, seed).apply(scenario)
    ruleset.random_deployment(scenario, seed, defender=loser).apply(scenario)
    scenario.about = ruleset.name_battle(scenario, attack=loser is not None)
    return scenario
