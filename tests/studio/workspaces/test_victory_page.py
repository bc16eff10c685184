"""Writing goals and grades on Deploy's Victory page."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from engine.edit.edits import put, remove, together
from engine.model.victory import Goal, Grade
from studio.widgets.forms.forces import ForceFinder
from studio.workspaces.deploy.victory.goal_editor import GoalEditor
from studio.workspaces.deploy.victory.goal_map import GoalMap
from studio.workspaces.deploy.victory.presets import PresetChooser
from tests.support.access import clipped_or_raw, inaccessible
from tests.support.arena import Arena
from tests.support.driver import RIGHT, words_in
from tests.support.makers import battle, saved
from tests.support.mouse import Mouse


@pytest.fixture
def arena():
    """Blue attacks from the north. Red holds a farm and a mill, which a road joins."""
    arena = Arena(rows=10)
    arena.scenario.about = arena.scenario.about.but(turns=12)
    arena.formation("blue", "blue", stance="attack"), arena.formation("red", "red", stance="defend")
    for formation, row, name in ("blue", 0, "Tanks"), ("red", 8, "Guns"), ("red", 9, "Cooks"):
        unit = arena.add(formation, row, col=3)
        arena.scenario.units[unit] = arena.scenario.units[unit].but(name=name)
    for row, name in (4, "Farm"), (7, "Mill"):
        arena.objective(row, owner="red", name=name)
    arena.lay("road", 4, 7)
    return arena


def open_page(studio, arena, **aims):
    """Blue is given a goal for each of the aims."""
    arena.scenario.goals |= {id: Goal(id=id, side="blue", aim=aim) for id, aim in aims.items()}
    studio.open(arena.scenario)
    studio.menu("Scenario", "Victory")
    return studio.deploy.victory


def sentences(record_list):
    return [card.sentence for card in record_list.list.cards]


def sentence(dialog):
    return dialog.findChild(GoalEditor).sentence.text()


def add_goal(studio, goal_list, fill_in):
    def handle(dialog):
        fill_in(dialog)
        assert [*inaccessible(dialog), *clipped_or_raw(dialog)] == []
        studio.press("OK", dialog)

    studio.expect(handle)
    studio.press("Add", goal_list)


def test_with_no_goals_points_decide_and_a_preset_fills_the_page_in_one_step(studio, arena):
    def choose(dialog):
        chooser = dialog.findChild(PresetChooser)
        assert chooser.attacker.currentText() == "Blue"
        Mouse(studio).choose(chooser.attacker, "Red")
        assert (
            "Exit half of the force by the north edge."
            in chooser.preview.item(0).text() + chooser.preview.item(1).text()
        )
        studio.press("Use it", dialog)

    page = open_page(studio, arena)
    assert "points decide" in words_in(page)
    studio.expect(choose)
    studio.row(page.presets, "Breakthrough")
    assert [card.heading for card in page.grades.list.cards] == [
        "Decisive victory for Blue",
        "Decisive victory for Red",
        "Marginal victory for Blue",
        "Marginal victory for Red",
    ]
    assert (len(studio.steps), page.presets.isVisible(), list(inaccessible(studio.window))) == (1, False, [])
    studio.keys("Ctrl+Z")
    assert "points decide" in words_in(page)


def test_the_page_takes_the_inspectors_room_only_while_it_is_shown(studio, arena):
    studio.window.resize(1366, 740)
    studio.open(arena.scenario), studio.press("Deploy")
    deploy = studio.deploy
    layout, width = deploy.saveState(), deploy.list_tabs.width()
    studio.tab(deploy.list_tabs, "Victory")
    assert (deploy.victory.width() > 750, deploy.canvas.width() > 500, deploy.tabs.isVisible()) == (True, True, False)
    assert deploy.saveState() == layout
    studio.press("Objectives")
    assert (deploy.list_tabs.width(), deploy.tabs.isVisible(), deploy.victory.isVisible()) == (width, True, False)


def test_an_editor_shows_its_sentence_live_and_only_the_fields_that_matter(studio, arena):
    def fill_in(dialog):
        assert not dialog.findChild(QPushButton, "primary").isEnabled()
        assert "names no objective" in words_in(dialog)
        mouse.on_map(dialog.findChild(GoalMap), (2, 4))
        assert sentence(dialog) == "Hold Farm at the end."
        assert (mouse.shows(dialog, "turn"), mouse.shows(dialog, "count")) == (False, False)
        mouse.tick(dialog, "objectives", "Mill")
        mouse.pick(dialog, count="any one", when="at some time by turn")
        mouse.spin(dialog, "turn", 10)
        mouse.pick(dialog, kind="lead")
        assert sentence(dialog) == "Lead on points at the end."
        mouse.pick(dialog, kind="hold")
        studio.press("Keep it secret from the enemy", dialog)

    page, mouse = open_page(studio, arena), Mouse(studio)
    camera = studio.document.camera
    view = camera.zoom, camera.x, camera.y
    add_goal(studio, page.goals[0], fill_in)
    assert page.goals[0].list.item(0).text() == "Take Farm or Mill by turn 10.\nSecret: the enemy is not told."
    assert (studio.steps, (camera.zoom, camera.x, camera.y)) == (["Add a goal"], view)


def test_every_kind_of_goal_is_written_by_mouse(studio, arena):
    def find_the_cooks(dialog):
        finder = dialog.findChild(ForceFinder)
        assert not finder.tree.findItems("Tanks", Qt.MatchFlag.MatchRecursive)
        studio.type_in(finder.search, "cook")
        assert finder.tree.findItems("Guns", Qt.MatchFlag.MatchRecursive)[0].isHidden()
        studio.row(finder.tree, "Cooks"), studio.press("Choose", dialog)

    def destroy(dialog):
        studio.expect(find_the_cooks)
        studio.press("the enemy's force", dialog)
        mouse.pick(dialog, by_turn="by turn")

    def on_map(*hexes):
        return lambda dialog: [mouse.on_map(dialog.findChild(GoalMap), at) for at in hexes]

    def losses(dialog):
        mouse.pick(dialog, share="this much")
        mouse.spin(dialog, "share", 32)

    def combine(dialog):
        assert not mouse.shows(dialog, "count")
        mouse.tick(dialog, "goals", "Lose no more", "Prevent")
        mouse.pick(dialog, needs="any one")

    arena.trigger([{"turn": {"turn": 3}}], name="Alarm")
    page, mouse = open_page(studio, arena), Mouse(studio)
    for kind, fill_in in {
        "exit": on_map((5, 5), (3, 0)),
        "withdraw": lambda dialog: mouse.pick(dialog, share="a third"),
        "destroy": destroy,
        "preserve": on_map((3, 0), (3, 0)),
        "keep losses": losses,
        "keep a road": on_map((2, 4), (0, 9), (2, 7)),
        "bring about": lambda dialog: mouse.pick(dialog, prevent="Prevent"),
        "combine": combine,
    }.items():
        add_goal(studio, page.goals[0], lambda dialog, k=kind, f=fill_in: (mouse.pick(dialog, kind=k), f(dialog)))
    assert sentences(page.goals[0]) == [
        "Exit half of Tanks by the east edge.",
        "Withdraw a third of the force by the north edge after turn 8.",
        "Destroy Cooks by turn 12.",
        "Preserve half of blue.",
        "Lose no more than 32% of the force.",
        "Have the road from Farm to Mill open at the end.",
        "Prevent “Alarm”.",
        "Lose no more than 32% of the force, or prevent “Alarm”.",
    ]


def test_a_grade_lists_goals_by_their_sentences_and_is_copied_edited_and_deleted(studio, arena):
    def add(dialog):
        mouse.pick(dialog, side="Red")
        assert not mouse.shows(dialog, "sudden_death")
        mouse.tick(dialog, "goals", "Do not let Blue hold Farm", "Do not let Blue lead")
        mouse.pick(dialog, needs="so many")
        mouse.spin(dialog, "count", 1)
        studio.click(mouse.editor(dialog, "sudden_death"), QPoint(8, 8))
        studio.press("OK", dialog)

    def edit(dialog):
        mouse.pick(dialog, rank="A draw"), studio.press("OK", dialog)

    page = open_page(studio, arena, farm={"hold": {"objectives": ["o4"]}}, lead={"lead": {}})
    mouse = Mouse(studio)
    studio.expect(add), studio.press("Add", page.grades)
    (grade,) = arena.scenario.grades.values()
    assert (grade.side, grade.rank, grade.needed, grade.sudden_death) == ("red", "decisive", 1, True)
    mouse.icon(page.grades, "Copy the grade")
    studio.expect(edit), mouse.icon(page.grades, "Edit the grade")
    assert [card.heading for card in page.grades.list.cards] == ["Decisive victory for Red", "Draw"]
    studio.row(page.grades.list, "Decisive"), mouse.icon(page.grades, "Delete the grade")
    assert [card.heading for card in page.grades.list.cards] == ["Draw"]
    assert studio.steps == ["Add a grade", "Copy a grade", "Edit a grade", "Delete a grade"]


def test_selecting_a_goal_shows_its_places_exits_or_line(studio, arena):
    def changed_hexes(words):
        studio.row(page.goals[0].list, words)
        picture = studio.picture()
        points = {at: studio.point(at) + QPoint(-14, 0) for at in ((2, 4), (2, 7), (5, 5), (0, 5))}
        points["road"] = studio.point(studio.hexside((2, 5), 3))
        return {at for at, point in points.items() if picture.pixelColor(point) != plain.pixelColor(point)}

    aims = {"hold": {"objectives": ["o4"]}, "exit": {"edge": "east"}, "line": {"start": (2, 4), "end": (2, 7)}}
    page = open_page(studio, arena, **{kind: {kind: terms} for kind, terms in aims.items()})
    studio.document.camera.fit()
    plain = studio.picture()
    assert changed_hexes("Hold") == {(2, 4)}
    assert changed_hexes("Exit") == {(5, 5)}
    assert changed_hexes("road") == {(2, 4), (2, 7), "road"}


def test_a_problem_leads_to_its_goal_and_an_attacker_who_has_won_gets_a_preset(studio, arena):
    arena.trigger([], {"points": {"side": "blue", "points": 2600}})
    studio.open(arena.scenario), studio.press("Deploy")
    mouse, page = Mouse(studio), studio.deploy.victory
    mouse.remedy("has already won")
    assert studio.problems() == []
    late = Goal(id="late", side="red", aim={"hold": {"objectives": ["o4"], "when": "at_turn", "turn": 20}})
    studio.document.do("Add", put("goals", late))
    mouse.remedy("counts towards no grade")
    assert [grade.rank for grade in arena.scenario.grades.values() if "late" in grade.goals] == ["decisive"]
    studio.row(studio.deploy.notices.problems, "can never be met")
    assert (page.isVisible(), page.selected_goals()) == (True, [late])


def test_a_side_that_cannot_win_is_given_a_victory_and_idle_grades_are_deleted(studio, arena):
    arena.scenario.grades["v"] = Grade(id="v", side="blue", goals=["farm"])
    open_page(studio, arena, farm={"hold": {"objectives": ["o4"]}})
    Mouse(studio).remedy("Red has no victory")
    assert studio.problems() == []
    studio.document.do("Remove", together([remove("goals", ["farm"]), remove("grades", ["v"])]))
    Mouse(studio).remedy("but no goals")
    assert arena.scenario.grades == {}


def _delete_objective(studio):
    studio.press("Objectives"), studio.document.camera.fit(), studio.drag((2, 4)), studio.keys("Del")


def _delete_unit(studio):
    studio.press("Forces"), studio.row(studio.forces.panes[1].tree, "Guns"), studio.keys("Del")


def _delete_zone(studio):
    studio.press("Map"), studio.tile("z"), studio.menu("Map", "Delete the zone")


def _delete_trigger(studio):
    deploy = studio.deploy
    studio.tab(deploy.list_tabs, "Triggers"), studio.row(deploy.triggers.list, "Alarm")
    Mouse(studio).icon(deploy.triggers, "Delete the trigger")


def _delete_goal(studio):
    studio.row(studio.deploy.victory.goals[0].list, "Hold Farm"), studio.keys("Del")


@pytest.mark.parametrize(
    ("delete", "words"),
    [
        (_delete_objective, "The goal “Hold Farm at the end” will be deleted."),
        (_delete_unit, "The goal “Destroy Guns” will be deleted."),
        (_delete_zone, "will read “Exit half of the force by the south edge.”"),
        (_delete_trigger, "The goal “Bring about “Alarm”” will be deleted."),
        (_delete_goal, "The grade “Marginal victory for Blue” will read “Destroy Guns"),
    ],
)
def test_deleting_what_a_goal_or_grade_names_says_so_first_and_leaves_no_error(studio, arena, delete, words):
    arena.trigger([{"turn": {"turn": 3}}], name="Alarm")
    aims = {
        "farm": {"hold": {"objectives": ["o4"]}},
        "guns": {"destroy": {"unit": "u1"}},
        "leave": {"exit": {"edge": "south", "zone": arena.zone(9)}},
        "alarm": {"trigger": {"trigger": "t0"}},
    }
    arena.scenario.grades["v"] = Grade(id="v", side="blue", goals=list(aims))
    open_page(studio, arena, **aims)
    before = saved(arena.scenario)
    studio.answer("Cancel", saying=words), delete(studio)
    assert saved(arena.scenario) == before
    studio.answer("Delete"), delete(studio)
    assert (len(studio.steps), [one for one in studio.problems() if one.severity == "error"]) == (1, [])
    studio.keys("Ctrl+Z")
    assert saved(arena.scenario) == before


def test_a_right_click_on_an_objective_that_a_goal_names_asks_too(studio, arena):
    def agree(dialog):
        QTest.mouseRelease(dialog.windowHandle(), RIGHT)  # The dialog opens while the button is still down.
        studio.press("Delete", dialog)

    open_page(studio, arena, both={"hold": {"objectives": ["o4", "o7"]}})
    studio.press("Objectives"), studio.document.camera.fit()
    studio.expect(agree), studio.drag((2, 4), button=RIGHT)
    assert (list(arena.scenario.objectives), arena.scenario.goals["both"].aim.hold.objectives) == (["o7"], ("o7",))


def test_a_preset_does_not_leave_a_trigger_waiting_for_whichever_goal_takes_the_old_ones_place(studio, arena):
    arena.trigger([{"goal": {"goal": "g1"}}], name="Bounty")
    page = open_page(studio, arena, g1={"lead": {}})
    studio.answer("Use it", saying="replaces"), studio.answer("Replace", saying="“Bounty” will be deleted")
    studio.press("Presets", page)
    assert (arena.scenario.triggers, sentences(page.goals[0])[0]) == ({}, "Hold Farm and Mill at the end.")


def test_deploying_everything_against_a_defender_makes_the_attacker_take_ground(studio, arena):
    page = open_page(studio, arena)
    studio.answer("Deploy", defender="Red"), studio.menu("Generate", "Deploy everything")
    assert (sentences(page.goals[0])[0], len(studio.steps)) == ("Hold Farm and Mill at the end.", 1)


def test_a_map_that_was_all_in_view_stays_so_and_the_length_is_set_on_the_page(studio):
    studio.open(battle(1, (24, 10))), studio.press("Deploy")
    deploy, camera = studio.deploy, studio.document.camera
    camera.fit()
    zoom = camera.zoom
    studio.tab(deploy.list_tabs, "Victory")
    assert (camera.shows_whole_map(), camera.zoom < zoom) == (True, True)
    length = deploy.victory.length
    assert (turns := length.value()) == studio.document.staff.length()
    studio.click(length, QPoint(length.width() - 6, length.height() // 4))
    assert (studio.document.scenario.about.turns, studio.steps) == (turns + 1, ["Change the length"])
    studio.tab(deploy.list_tabs, "Units")
    assert (camera.shows_whole_map(), camera.zoom) == (True, zoom)


def test_the_trigger_editor_says_that_a_price_costs_nothing_unless_points_count(studio, arena):
    def look(dialog):
        said.append("asks a price that costs nothing" in words_in(dialog))
        dialog.accept()

    said = []
    arena.trigger([], {"choice": {"side": "blue", "price": 50}}, name="The reserve")
    for aim in {"losses": {}}, {"lead": {}}:
        arena.scenario.goals["only"] = Goal(id="only", side="blue", aim=aim)
        studio.open(arena.scenario.copy()), studio.press("Deploy")
        studio.tab(studio.deploy.list_tabs, "Triggers")
        studio.expect(look)
        studio.row(studio.deploy.list_tabs.currentWidget().triggers.list, "The reserve", double=True)
    assert said == [True, False]
