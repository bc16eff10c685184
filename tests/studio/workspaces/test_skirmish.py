"""Designing and playing a skirmish in the window."""

import pytest

from engine.examples import examples
from engine.formats import files
from engine.grid.hexes import Hex
from studio.widgets.forms.nested import Ticks
from tests.support.arena import of_kind, where
from tests.support.driver import words_in
from tests.support.frontier import COUNTRIES, Frontier, status

rule = pytest.mark.rule


def pressed(studio, label):
    studio.wait(lambda: studio.play.seating.human_to_act)
    studio.press(label, studio.play.panel)


def read_paper(studio):
    studio.wait(lambda: studio.play.newspaper_viewer.isVisible())
    paper = studio.play.newspaper_viewer.paper
    studio.press("Put the paper down")
    return paper


def sit_down(studio, frontier, *humans):
    """With no handing over to any but the first human, whose turn it then is."""
    frontier.start()
    game = studio.playtest(frontier.scenario, *humans)
    read_paper(studio)
    return game


def untick(studio, dialog, *names):
    for name in names:
        studio.press(name, dialog.findChild(Ticks, "at_war"))


@rule("SKI-01", "SKI-05", "SKI-35", "SKI-46")
def test_a_war_is_built_from_a_blank_map_and_started_with_a_line_up_and_variants(studio):
    studio.answer("Create", ruleset="Skirmish")
    studio.keys("Ctrl+N")
    scenario = studio.document.scenario
    studio.document.camera.fit()
    assert (scenario.board.grid.columns, scenario.board.grid.rows) == (24, 20)
    studio.tile("Aldria"), studio.keys("P"), studio.drag((0, 0), (11, 9))
    studio.tile("DMZ"), studio.drag((9, 0), (9, 3))
    assert [int(region.cells.sum()) for region in studio.document.staff.regions()] == [120, 4]
    studio.press("Deploy")
    assert studio.window.commands["objective"].isVisible()
    studio.keys("M"), studio.drag((1, 1))
    assert [(site.kind, site.owner) for site in studio.document.territory.sites] == [("Headquarters", "aldria")]
    assert "Brevia has no headquarters." in [problem.message for problem in studio.problems()]
    studio.answer("OK")
    studio.menu("Scenario", "Lay out the countries")
    studio.answer("OK")
    studio.menu("Scenario", "Choose the line-up")
    assert (studio.problems(), len(scenario.units), scenario.markers["m1"].at) == ([], 48, (1, 1))

    studio.expect(lambda dialog: (untick(studio, dialog, "Corvany", "Dravik"), studio.press("Next", dialog)))
    studio.answer("OK", saying="at least one country from each alliance")
    studio.expect(lambda dialog: (untick(studio, dialog, "Dravik"), studio.press("Next", dialog)))
    studio.answer("Start", seat_dravik="Computer, weak", hq_occupation=2, fire_from_cover=True)
    studio.keys("Ctrl+F5")
    game = studio.game
    assert (list(game.scenario.seats), len(game.scenario.units_of_side("pact"))) == (["aldria", "brevia", "dravik"], 24)
    assert (game.moves, len(scenario.seats)) == ([], 4)
    assert "2 days to occupy a headquarters; Fire from cover" in words_in(studio.play.panel)


@rule("SKI-07", "SKI-25", "SKI-26", "SKI-30", "SKI-34", "SKI-35", "SKI-37")
def test_a_war_is_fought_and_won_by_mouse_and_keys(studio):
    frontier = Frontier().sure("damaged")
    frontier.rules("workshops", repair_days=0, repair_die=1)
    car, tank = frontier.add("aldria", 15, 1, col=8), frontier.add("aldria", 17, 5, col=10)
    enemy = frontier.add("corvany", 19, 4, col=8, stance=None)
    frontier.add("corvany", 25, col=0)
    frontier.scenario.units[enemy] = frontier.scenario.units[enemy].but(name="1st Medium Battle Tank")
    frontier.paint("woods", 19, col=8)
    game, play = sit_down(studio, frontier, "aldria"), studio.play
    studio.wait(lambda: play.seating.human_to_act)
    studio.drag((8, 19))
    assert "Tank of Corvany" in words_in(play.unit_panel)
    assert "Medium" not in words_in(play)
    studio.keys("2")
    assert "HAS 7 MOVES TODAY" in play.panel.dispatch_strip.text()
    assert not play.panel.decisions.buttons["Announce all fire"].isEnabled()
    studio.drag((8, 15)), studio.drag((8, 16)), studio.keys("Ctrl+Z"), studio.drag((8, 18))
    game = play.history.game
    assert "5 left of 7" in words_in(play.panel)
    studio.keys("1")
    studio.answer("Cancel", saying="will fire on Tank of Corvany, at range 1")
    studio.drag((8, 19))
    assert not of_kind(game.events, "fire")
    studio.answer("Go ahead")
    studio.drag((8, 19))
    assert "IS DAMAGED" in play.panel.dispatch_strip.text()
    assert list(play.panel.decisions.buttons) == ["Abandon it", "Repair it at 1307"]
    studio.drag((12, 6))
    assert not play.panel.decisions.buttons["Fire on a unit…"].isEnabled()
    pressed(studio, "End the turn")
    studio.wait(lambda: play.newspaper_viewer.isVisible())
    assert (game.view(None).turn, play.seating.human_to_act) == (2, None)
    studio.press("Earlier")
    assert play.newspaper_viewer.paper.dateline[1] == "The eve of war"
    studio.press("Later")
    assert "medium battle tank of Corvany" in read_paper(studio).sections[1].stories[0].text
    studio.wait(lambda: play.seating.human_to_act)
    studio.drag((12, 7))
    assert where(game, car) == (12, 7)
    pressed(studio, "Movement orders"), studio.drag((10, 17)), studio.drag((10, 23))
    studio.expect(lambda dialog: (studio.press(f"{tank} (1124)", dialog), studio.press("Give the order", dialog)))
    pressed(studio, "Announce some")
    studio.answer("Go ahead", saying="headquarters of Corvany")
    pressed(studio, "Fire on HQ 1124")
    assert read_paper(studio).dateline[1] == "Final edition"
    assert "Victory for Azure League." in words_in(play.result)
    assert [site.at for site in play.scene.sites if site.ruined and site.emblem == "flag"] == [Hex(10, 23)]


@rule("SKI-04", "SKI-26", "SKI-28")
def test_four_humans_share_a_screen_and_an_ally_is_asked_for_the_yard(studio):
    frontier = Frontier(*COUNTRIES).sure("damaged")
    frontier.rules("duels", least_destroy=100, most_destroy=100)
    first, second = frontier.add("aldria", 10, 1), frontier.add("aldria", 10, 5, col=7)
    frontier.add("corvany", 11, 5), frontier.add("corvany", 11, 1, col=7)
    game, play = sit_down(studio, frontier, *COUNTRIES), studio.play
    while play.seating.awaited != "aldria":
        studio.click(play.handover.ready), pressed(studio, "End the turn")
    studio.press("I play Aldria")
    pressed(studio, "Movement orders"), pressed(studio, "Announce all fire")
    studio.answer("Give the order", unit=first, target="Tank of Corvany (0512)")
    pressed(studio, "Fire on a unit"), pressed(studio, "Rebuild it")
    studio.press("I play Brevia")
    assert "Aldria asks for our shared yard" in words_in(play.panel)
    pressed(studio, "Agree"), studio.press("I play Aldria")
    assert (status(game, first), status(game, second)) == ("rebuild", "active")
    assert "BREVIA AGREES" in play.panel.dispatch_strip.text()


@rule("SKI-26")
def test_a_duel_is_shown_before_the_screen_is_handed_to_the_defender(studio):
    frontier = Frontier().sure("damaged")
    frontier.add("aldria", 10, 5), frontier.add("corvany", 11, 1)
    sit_down(studio, frontier, "aldria", "corvany")
    play = studio.play
    while play.seating.awaited != "aldria":
        studio.click(play.handover.ready), pressed(studio, "End the turn")
    studio.press("I play Aldria"), studio.choose(play.pace, "Fast")
    pressed(studio, "Movement orders"), pressed(studio, "Announce all fire")
    studio.answer("Give the order")
    pressed(studio, "Fire on a unit")
    assert (play.canvas.isVisible(), play.seating.human_to_act, play.seating.viewing_seat) == (True, None, "aldria")
    studio.wait(lambda: play.handover.isVisible())
    assert play.seating.awaited == "corvany"


def test_a_game_between_computers_does_not_stop_for_the_paper_which_can_still_be_read(studio):
    scenario = files.load(examples()["winter-quarrel"])
    scenario.about = scenario.about.but(turns=2)
    game = studio.playtest(scenario)
    studio.wait(lambda: game.outcome)
    studio.keys("W")
    assert studio.play.newspaper_viewer.paper.dateline[:2] == ("No. 3", "Final edition")
    studio.keys("Return")
    studio.wait(studio.play.canvas.isVisible)
    assert studio.play.newspaper_viewer.paper is None
