"""Batches in the Balance workspace, and their report."""

import re
from html import escape

from engine.balance.batch import Plan, play_batch
from engine.balance.matchup import Matchup
from engine.balance.study import Study
from engine.balance.summary import Summary
from engine.balance.worker_pools import WorkerPool
from engine.formats import files
from engine.grid.hexes import Hex
from engine.rules.registry import ruleset_named
from studio.publish.balance_report import save_report
from tests.support.arena import Arena, kit, weapon
from tests.support.driver import words_in
from tests.support.lab import activate, finish, start_batch, workers
from tests.support.makers import AWKWARD_NAMES, blank


def skirmish_line():
    """Blue holds an objective that Red cannot reach, and has a formation that never fights."""
    arena = Arena()
    arena.scenario.about = arena.scenario.about.but(turns=3)
    arena.formation("blue", "blue", stance="stay"), arena.formation("red", "red", stance="stay")
    arena.formation("Reserve", "blue", stance="stay"), arena.add("Reserve", 0)
    arena.add("blue", 10, kit(weapon()), pieces=20), arena.add("red", 15, kit(weapon()), pieces=20)
    arena.objective(1, 300, owner="blue")
    arena.trigger([{"turn": {"turn": 2}}], name="Dawn")
    return arena.scenario


def test_a_batch_is_played_read_on_every_page_followed_to_its_places_and_saved(studio, tmp_path):
    studio.open(skirmish_line()), start_batch(studio, check=True)
    balance = finish(studio)
    told = words_in(balance.tabs.results)
    assert (
        "As written: broken" in told,
        "over 12 games" in told,
        "holds between moderate computer players" in told,
    ) == (True,) * 3
    assert all(one.drawing.isVisible() for one in balance.tabs.results.figures)
    assert not workers()

    studio.tab(balance.tabs, "Heat maps"), studio.document.camera.fit()
    traffic = studio.picture()
    studio.choose(balance.tabs.heat.kind, "Where fire came from"), studio.choose(balance.tabs.heat.side, "Red")
    assert (studio.picture() != traffic, balance.tabs.heat.heat.nonzero()[1].tolist()) == (True, [15 * 6 + 2])
    assert re.search(r"attacks a game: Blue 0, Red \d", balance.tabs.heat.reading(studio.board.grid.hex(15 * 6 + 2)))
    for page, listing, text in zip(
        ("Objectives", "Formations", "Triggers"),
        (balance.tabs.objectives, balance.tabs.formations, balance.tabs.triggers),
        (studio.document.scenario.objectives["o1"].title, "Reserve", "Dawn"),
        strict=True,
    ):
        studio.tab(balance.tabs, page), studio.row(listing.tree, text)

    studio.row(balance.findings, "Reserve never acts")
    assert (studio.workspace, studio.deploy.selection.ids("formations")) == (studio.deploy, ["Reserve"])
    studio.press("Balance"), studio.tab(balance.tabs, "Games")
    assert balance.tabs.games.tree.topLevelItem(0).text(0) == "The typical game"
    activate(studio, balance.tabs.games.tree, "The most lopsided win for Blue")
    best = max(balance.knowledge.study.main.results, key=lambda one: one.leads[-1])
    assert (studio.workspace, tuple(studio.game.outcome.scores.values())) == (studio.play, best.scores)
    assert studio.play.panel.state.text().startswith("Replaying")

    studio.press("Balance"), studio.name_file(tmp_path / "report"), studio.press("Save the report")
    assert "Reserve never acts" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_editing_goes_on_during_a_batch_which_can_be_cancelled_and_resumed(studio):
    studio.open(skirmish_line())
    balance = start_batch(studio, 100_000)
    studio.wait(lambda: balance.knowledge.study and balance.knowledge.study.main.games > 20)
    assert (balance.controls.bar.isVisible(), balance.controls.bar.maximum()) == (True, 100_000)
    studio.press("Map"), studio.tile("woods"), studio.drag((2, 12)), studio.press("Balance")
    assert "You have edited the scenario since" in words_in(balance)
    assert balance.knowledge.study.main.scenario.board.entry("cover", Hex(2, 12)) == "none"
    studio.press("Cancel"), finish(studio), studio.keys("Ctrl+Z")
    played, counts = balance.knowledge.study.main.games, []
    assert ("You have edited" in words_in(balance), "Cancelled." in words_in(balance), workers()) == (
        False,
        True,
        [],
    )
    balance.lab.progressed.connect(lambda doing, done, games: counts.append(done))
    studio.type_in(balance.controls.games, played + 5), studio.press("Resume the batch"), finish(studio)
    assert (counts[0], balance.knowledge.study.main.games, balance.controls.play_batch.text()) == (
        played,
        played + 5,
        "Play the batch",
    )


def test_a_batch_is_compared_with_the_revision_before_and_with_a_file(studio, tmp_path):
    files.save(skirmish_line(), tmp_path / "old.scenario.json")
    studio.open(skirmish_line()), start_batch(studio), finish(studio)
    (
        studio.press("Deploy"),
        studio.press("Objectives"),
        studio.document.camera.fit(),
        studio.drag((2, 1)),
        studio.keys("Del"),
    )
    studio.drag((2, 22)), start_batch(studio)
    balance = finish(studio)
    assert re.search("In the revision before, the share is 100%.* better for Red", words_in(balance.tabs.results))
    studio.name_file(tmp_path / "old.scenario.json"), studio.press("Compare with a file"), finish(studio)
    assert "In old.scenario.json, the share is 100%" in words_in(balance.tabs.results)


def test_an_unplayable_scenario_is_refused_and_opening_another_ends_the_batch(studio):
    studio.open(blank()), studio.answer("OK", saying="cannot be played yet"), studio.keys("F6")
    studio.open(skirmish_line())
    balance = start_batch(studio, 100_000)
    studio.wait(lambda: balance.knowledge.study), studio.open(blank()), studio.press("Balance")
    assert (balance.lab.is_busy, workers(), balance.tabs.verdict.headline.text()) == (
        False,
        [],
        "Is it balanced?",
    )


def test_the_report_needs_no_other_file_and_a_designers_text_stays_text(qapp, tmp_path):
    scenario, nasty = skirmish_line(), '<script>"&</script>'
    scenario.about = scenario.about.but(title=nasty)
    for table in scenario.sides, scenario.formations, scenario.objectives, scenario.triggers:
        table |= {id: one.but(name=name + nasty) for (id, one), name in zip(table.items(), AWKWARD_NAMES, strict=False)}
    matchup = Matchup(ruleset_named("tactical"), scenario, ("weak", "weak"))
    save_report(Study(Summary(matchup, play_batch(matchup, Plan(10), WorkerPool())), Plan(10)), tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert ("<script" in page, escape("5-я гв. ТА<script>") in page, page.count("<img")) == (False, True, 9)
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(link.startswith("data:") or f'id="{link[1:]}"' in page for link in links)
    assert any(link.startswith("#") for link in links)
