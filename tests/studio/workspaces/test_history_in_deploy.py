"""Triggers, variants, the timeline and history's constraints, as a designer sets them."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QDateEdit, QPushButton, QTableView, QTimeEdit

from engine.model.records import Arrival, Calendar, Fixed, Leader, Worth
from engine.model.triggers import Condition, Effect
from engine.model.victory import Goal
from engine.rules.registry import ruleset_named
from studio.widgets.canvas import MapCanvas
from studio.widgets.forms.forces import ForceFinder
from studio.widgets.forms.nested import OneOf, Rows
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.arena import Arena
from tests.support.driver import CONTROL, LEFT, PLAIN, RIGHT, SHIFT, words_in
from tests.support.makers import battle
from tests.support.mouse import Mouse

RULESETS = ["tactical", "skirmish", "operational", "theater"]


@pytest.fixture
def arena():
    """Blue has a unit on the map and a reserve that comes on turn 3. Red has a unit and an objective."""
    arena = Arena(rows=10)
    arena.scenario.about = arena.scenario.about.but(turns=10)
    arena.formation("reserve", "blue")
    arena.amend("reserve", arrival=Arrival(turn=3, entry=(0, 2)))
    arena.add("blue", 1), arena.add("red", 9), arena.add("reserve", 0)
    arena.scenario.units["u2"] = arena.scenario.units["u2"].but(at=None)
    arena.objective(6, owner="red", name="Mill")
    return arena


def deploy(studio, scenario):
    studio.open(scenario), studio.press("Deploy"), studio.document.camera.fit()
    return studio.deploy, Mouse(studio)


@pytest.fixture
def set_flags(monkeypatch):
    """Changes what the tactical rules say that they take."""
    rules = type(ruleset_named("tactical"))
    return lambda **flags: monkeypatch.setattr(rules, "schema", replace(rules.schema, **flags))


def add_clause(studio, dialog, section, kind, index=0):
    """Add to the list of that name which comes at an index, outermost first."""
    rows = [editor for editor in dialog.findChildren(Rows, section) if editor.isVisible()][index]
    studio.click([button for button in rows.findChildren(QPushButton) if button.isVisible()][-1])
    clause = [one for one in rows.findChildren(OneOf, section) if one.isVisible()][-1]
    Mouse(studio).choose(clause.box, kind)
    return clause


def test_a_trigger_with_any_of_not_and_a_choice_is_built_under_its_sentence(studio, arena):
    def pick_red(dialog):
        studio.row(dialog.findChild(ForceFinder).tree, "u1"), studio.press("Choose", dialog)

    def build(dialog):
        first, second = add_clause(studio, dialog, "when", "Any of these").findChildren(OneOf, "any_of")
        mouse.choose(first.box, "A turn has come")
        assert "When (turn 2 has come): do nothing." in words_in(dialog)
        mouse.choose(second.box, "A unit or formation is spotted")
        studio.expect(pick_red), studio.press("Choose a unit or formation", second)
        denied = add_clause(studio, dialog, "when", "This does not hold").findChild(OneOf, "unless")
        mouse.choose(denied.box, "It is before"), mouse.spin(denied, "turn", 4)
        choice = add_clause(studio, dialog, "then", "Put a choice")
        mouse.pick(choice, side="Blue")
        mouse.pick(add_clause(studio, choice, "then", "Release"), formation="reserve")
        add_clause(studio, choice, "otherwise", "Change the game's length")
        assert sentence in words_in(dialog)
        studio.press("OK", dialog)

    sentence = (
        "When (turn 2 has come or u1 is spotted) and it is not so that it is before turn 4: ask Blue "
        "“Commit the reserve?” (if yes, for 50 points, release reserve; if no, lengthen the game by 2 turns)."
    )
    page, mouse = deploy(studio, arena.scenario)
    studio.tab(page.list_tabs, "Triggers")
    studio.expect(build), studio.press("Add", page.triggers)
    assert [card.sentence for card in page.triggers.list.cards] == [sentence]
    assert not [problem for problem in studio.problems() if problem.table == "triggers"]


@pytest.mark.parametrize("rules", RULESETS)
def test_just_the_conditions_and_effects_of_the_rules_are_offered_and_each_has_a_form(studio, rules):
    def try_all(dialog):
        for section, model, kinds in ("when", Condition, schema.conditions), ("then", Effect, schema.effects):
            titles = [field.title for name, field in model.model_fields.items() if name in kinds]
            clause = add_clause(studio, dialog, section, titles[0])
            assert [clause.box.itemText(index) for index in range(clause.box.count())] == titles
            for title in titles:
                mouse.choose(clause.box, title)
                assert "(unknown)" not in words_in(dialog)
                assert list(inaccessible(dialog)) == []
        studio.press("Cancel", dialog)

    schema = ruleset_named(rules).schema
    page, mouse = deploy(studio, battle(size=(12, 10), ruleset=rules))
    studio.tab(page.list_tabs, "Triggers")
    studio.expect(try_all), studio.press("Add", page.triggers)
    assert studio.steps == []


def test_variants_are_listed_with_their_chances_and_a_lone_one_is_given_company(studio, arena):
    def build(dialog):
        mouse.spin(dialog, "weight", 2)
        mouse.pick(add_clause(studio, dialog, "then", "Withdraw"), formation="reserve")
        assert "With a chance of 2 in 2: withdraw reserve." in words_in(dialog)
        studio.press("OK", dialog)

    page, mouse = deploy(studio, arena.scenario)
    studio.tab(page.list_tabs, "Triggers")
    studio.expect(build), studio.press("Add", page.variants)
    mouse.remedy("alone in its group")
    assert [card.sentence for card in page.variants.list.cards] == [
        "With a chance of 2 in 3: withdraw reserve.",
        "With a chance of 1 in 3: do nothing.",
    ]


@pytest.fixture
def timeline(studio, arena):
    scenario = arena.scenario
    scenario.about = scenario.about.but(calendar=Calendar(start="1944-09-17 17:00", minutes=60))
    arena.amend("reserve", arrival=Arrival(turn=3, entry=(0, 2), delay_chance=30))
    arena.amend("red", fixed=Fixed(until_turn=4))
    arena.trigger([{"turn": {"turn": 5}}], {"weather": {"to": {"precipitation": "heavy"}}}, name="Rain")
    arena.trigger([{"after": {"trigger": "t0", "turns": 2}}, {"chance": {}}], name="Flood")
    arena.trigger([{"chance": {}}], name="Luck")
    scenario.goals["g"] = Goal(id="g", side="blue", aim={"hold": {"objectives": ["o6"], "when": "by_turn", "turn": 6}})
    deploy(studio, scenario)
    studio.tab(studio.deploy.notices, "Timeline")
    return studio.deploy.timeline


def marks(timeline):
    """The words in each row, by turn."""
    return {
        timeline.verticalHeaderItem(row).text(): {
            turn: item.text()
            for column, turn in enumerate(timeline.turns)
            if (item := timeline.item(row, column)) and item.text()
        }
        for row in range(timeline.rowCount())
    }


def test_the_timeline_shows_dates_light_weather_arrivals_releases_triggers_and_deadlines(timeline):
    assert [timeline.horizontalHeaderItem(column).text() for column in (0, 1, 7)] == [
        "1\n17 Sep\n17:00",
        "2\n\n18:00",
        "8\n18 Sep\n00:00",
    ]
    assert marks(timeline) == {
        "Light": {1: "Day", 2: "Twilight", 3: "Night"},
        "Season": {1: "Autumn"},
        "Weather": {1: "Dry", 5: "Heavy rain or snow"},
        "reserve": {3: "70%", 4: "91%", 5: "97%", 6: "99%"},
        "red": {4: "Free"},
        "Rain": {5: "Fires"},
        "Flood": {7: "Maybe"},
        "Take Mill by turn 6": {6: "By"},
    }


def test_the_timeline_follows_a_schedule_of_weather(studio):
    scenario = battle(size=(12, 10), ruleset="operational")
    scenario.environment = {"days": [{"weather": "clear"}, {"weather": "rain"}, {"weather": "rain", "ground": "bad"}]}
    page, _ = deploy(studio, scenario)
    studio.tab(page.notices, "Timeline")
    rows = marks(page.timeline)
    assert (rows["Weather"], rows["Ground"]) == ({1: "Clear", 2: "Rain"}, {1: "Good", 3: "Mud"})


def test_dragging_an_entry_changes_its_turn_in_one_step(studio, arena, timeline):
    mouse, scenario = Mouse(studio), arena.scenario
    mouse.slide(timeline, "reserve", 3, 1, None)
    mouse.slide(timeline, "red", 4, 2, 1)
    mouse.slide(timeline, "Rain", 5, 4, 3)
    mouse.slide(timeline, "Flood", 5, 8)
    mouse.slide(timeline, "Mill", 6, 9)
    assert (scenario.formations["reserve"].arrival.turn, scenario.formations["red"].fixed.until_turn) == (None, 2)
    assert (scenario.triggers["t0"].when[0].turn.turn, scenario.triggers["t1"].when[0].after.turns) == (3, 5)
    assert (scenario.goals["g"].aim.hold.turn, len(studio.steps), marks(timeline)["Weather"][3]) == (
        9,
        5,
        "Heavy rain or snow",
    )


def test_clicking_an_entry_goes_to_it_and_changes_nothing(studio, timeline):
    page, mouse = studio.deploy, Mouse(studio)
    mouse.slide(timeline, "Mill", 6)
    assert (page.victory.isVisible(), [goal.id for goal in page.victory.selected_goals()]) == (True, ["g"])
    mouse.slide(timeline, "Rain", 2)
    assert (page.triggers.isVisible(), page.triggers.selected.name) == (True, "Rain")
    mouse.slide(timeline, "reserve", 5)
    assert page.selection.refs == [("formations", "reserve")]
    mouse.slide(timeline, "Season", 1)
    assert (mouse.shows(page, "calendar"), studio.steps) == (True, [])


def test_the_date_and_who_moves_first_are_set_beside_the_weather(studio, arena):
    page, mouse = deploy(studio, arena.scenario)
    studio.tab(page.tabs, "Environment")
    mouse.pick(page, first="Red")
    studio.press("It has a date")
    moment = mouse.editor(page, "start")
    date, time = moment.findChild(QDateEdit), moment.findChild(QTimeEdit)
    studio.click(time, QPoint(time.width() - 6, time.height() // 4))
    studio.click(date, QPoint(date.width() - 6, date.height() // 2))
    days = date.calendarWidget().findChild(QTableView)
    cells = [days.model().index(row, column) for row in range(7) for column in range(7)]
    day = next(cell for cell in cells if cell.data() == 18)
    QTest.mouseClick(days.viewport(), LEFT, PLAIN, days.visualRect(day).center())
    assert (arena.scenario.about.first, arena.scenario.about.calendar.start) == ("red", "1944-06-18 07:00")
    studio.enter(page, "minutes", 1440)
    assert not mouse.shows(page, "sets_light")
    studio.answer("OK", title="Waterloo"), studio.menu("Scenario", "Title")
    assert (arena.scenario.about.title, arena.scenario.about.calendar.minutes) == ("Waterloo", 1440)


def test_a_reinforcement_gets_a_chance_of_delay_and_other_entries_from_the_map(studio, arena):
    page, mouse = deploy(studio, arena.scenario)
    studio.row(page.tree, "reserve")
    plain = studio.picture().pixelColor(studio.point((5, 4)))
    assert not mouse.shows(page, "entry_chosen_by")
    studio.enter(page, "delay_chance", 40)
    studio.keys("R")
    for at in (0, 5), (5, 4), (0, 5):
        studio.drag(at, keys=SHIFT)
    studio.expect(lambda dialog: mouse.on_map(dialog.findChild(MapCanvas), (0, 7)))
    mouse.press("Add", page.inspector.findChild(Rows, "other_entries"))
    mouse.pick(page, entry_chosen_by="Chance")
    wanted = Arrival(turn=3, entry=(0, 2), delay_chance=40, other_entries=[(5, 4), (0, 7)], entry_chosen_by="chance")
    assert arena.scenario.formations["reserve"].arrival == wanted
    studio.keys("U"), studio.hover((2, 2))
    assert studio.picture().pixelColor(studio.point((5, 4))) != plain


def test_several_formations_are_fixed_and_hidden_without_losing_what_one_had(studio, arena):
    arena.amend("red", fixed=Fixed(until_turn=7, sighting=2), hidden=True)
    page, mouse = deploy(studio, arena.scenario)
    formations = arena.scenario.formations
    page.selection.set([("formations", "blue")])
    studio.row(page.tree, "u1", CONTROL)
    partly = [box.text() for box in page.findChildren(QCheckBox) if box.checkState() == Qt.CheckState.PartiallyChecked]
    assert {"Fixed: it may not move at first", "Starts hidden"} <= set(partly)
    assert not mouse.shows(page, "until_turn")
    mouse.press("Fixed: it may not move at first"), mouse.press("Starts hidden")
    assert [formations[id].fixed for id in ("blue", "red")] == [Fixed(), Fixed(until_turn=7, sighting=2)]
    studio.enter(page, "until_turn", 3)
    assert (formations["red"].fixed, formations["blue"].hidden) == (Fixed(until_turn=3, sighting=2), True)
    assert list(clipped_or_raw(studio.window)) == []
    mouse.press("Fixed: it may not move at first"), mouse.press("Starts hidden")
    assert [(formations[id].fixed, formations[id].hidden) for id in ("blue", "red")] == [(None, False)] * 2


def test_a_unit_gets_an_ace_whom_the_rules_explain_and_an_objective_gets_a_later_value(studio, arena, set_flags):
    explanation = "An ace shoots straighter."
    set_flags(leaders=explanation)
    page, mouse = deploy(studio, arena.scenario)
    studio.row(page.tree, "u0")
    assert explanation not in words_in(page)
    mouse.press("Has a named leader or ace")
    studio.enter(page, "name", "Pool"), mouse.pick(page, role="Ace")
    assert (arena.scenario.units["u0"].leader, explanation in words_in(page)) == (Leader(name="Pool", role="ace"), True)
    studio.keys("O"), studio.drag((2, 6))
    mouse.press("Add", page.inspector)
    mouse.pick(page, side="Blue"), mouse.spin(page, "from_turn", 4)
    assert arena.scenario.objectives["o6"].worth == (Worth(side="blue", from_turn=4),)


def test_hidden_mines_are_laid_drawn_and_taken_up_with_a_tool(studio, arena, set_flags):
    set_flags(hidden_minefields=True)
    page, mouse = deploy(studio, arena.scenario)
    plain = studio.picture()
    studio.menu("Tools", "Hidden mines")
    mouse.choose(page.minefield_sides, "Red")
    studio.drag((2, 3), (2, 2), (2, 1), (3, 1))
    assert "The enemy starts in that hex" in studio.window.hint.text()
    assert (arena.scenario.sides["red"].minefields, len(studio.steps)) == (((2, 3), (2, 2), (3, 1)), 1)
    studio.drag((2, 2)), studio.drag((3, 1), button=RIGHT)
    assert arena.scenario.sides["red"].minefields == ((2, 3),)
    sign = studio.point(studio.hexside((2, 3), 3))
    assert studio.picture().pixelColor(sign) != plain.pixelColor(sign)


def test_fields_that_the_rules_lack_are_shown_only_while_they_are_set(studio, arena, set_flags):
    set_flags(special_rules=False, hidden_formations=False, hidden_minefields=False, leaders="")
    arena.amend("reserve", hidden=True)
    page, mouse = deploy(studio, arena.scenario)
    studio.row(page.tree, "u2")
    names = "fixed", "hidden", "delay_chance", "other_entries", "leader", "entry"
    assert [name for name in names if mouse.shows(page, name)] == ["hidden", "entry"]
    mouse.press("Starts hidden")
    assert (mouse.shows(page, "hidden"), studio.window.commands["minefield"].isVisible()) == (False, False)
    studio.tab(page.list_tabs, "Victory")
    assert "These rules have no goals" in words_in(page.victory)
