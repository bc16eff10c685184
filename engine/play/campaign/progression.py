"""Setting up each scenario of a campaign from the one before."""

from dataclasses import replace

from engine.edit.transfers import Detachment
from engine.model.scenario import Scenario
from engine.play.campaign.carry_over import carry_over
from engine.play.campaign.model import Campaign, Progress
from engine.play.campaign.random_battles import random_sequel, sides_that_go_on
from engine.play.campaign.stocks import Stocks
from engine.play.campaign.veterans import Veterans
from engine.play.game import Game
from engine.play.ruleset import Ruleset


def random_chain(ruleset: Ruleset, scenario: Scenario) -> Progress | None:
    """The campaign that a single scenario starts, if its rules have them. The target is both forces' value."""
    if not ruleset.campaigns:
        return None
    staff = ruleset.staff(scenario)
    target = sum(staff.value(unit) for side in scenario.sides for unit in scenario.units_of_side(side))
    return Progress(target)


def first_scenario(plan: Campaign) -> tuple[Scenario, Progress]:
    """The first scenario of a designer's campaign, and the progress before it is played."""
    first = next(iter(plan.chapters))
    return plan.chapters[first].scenario.copy(), Progress(plan=plan, chapter=first)


def next_scenario(game: Game, progress: Progress) -> tuple[Scenario, Progress]:
    """The scenario that follows a finished game, in a campaign that is not yet decided. The optional rules stay."""
    progress = progress.after(game.scenario, game.outcome)
    next_chapter = progress.next_chapter
    if progress.plan is None or next_chapter is None:
        return _next_random_battle(game, progress)
    return _next_chapter(game, progress, progress.plan, next_chapter)


def _next_random_battle(game: Game, progress: Progress) -> tuple[Scenario, Progress]:
    veterans = Veterans(game)
    forces = veterans.after
    sides = sides_that_go_on(game, forces)
    formations = [formation for side in sides for formation in forces.formations_of_side(side)]
    stocks = Stocks(game, sides)
    scenario = random_sequel(game, forces, len(progress.battles))
    stocks.bring_into(scenario)
    return scenario, replace(progress, carried=veterans.account(formations) + stocks.account())


def _next_chapter(game: Game, progress: Progress, plan: Campaign, next_id: str) -> tuple[Scenario, Progress]:
    last = game.scenario
    chapter = plan.chapters[progress.chapter]
    design = plan.chapters[next_id].scenario.copy()
    rules_in_use = {rule: last.settings[rule] for rule in game.ruleset.optional_rules if last.settings.get(rule)}
    design.settings = design.settings | rules_in_use
    veterans = Veterans(game, chapter.replacements)
    formations = Detachment.of(veterans.after, chapter.carried, ()).formations
    if not formations or not veterans.are_kept:
        return design, replace(progress, chapter=next_id, carried=())
    scenario, left_behind = carry_over(game.ruleset, veterans, formations, chapter.scenario, design)
    carried = veterans.account(formations, left_behind)
    if chapter.stocks:
        sides = {last.side_of(formation) or "" for formation in formations if formation.id not in left_behind}
        stocks = Stocks(game, sides, chapter.replacements)
        stocks.bring_into(scenario)
        carried += stocks.account()
    return scenario, replace(progress, chapter=next_id, carried=carried)
