"""Countries, divisions, the ways to play, and setting up."""

from collections import Counter

import pytest

from engine.edit.edits import PaintIds, put, remove
from engine.examples import examples
from engine.formats import files
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid, Hex
from engine.grid.regions import regions as connected
from engine.grid.symmetry import twin, twin_cells
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.triggers import Trigger
from engine.model.victory import Goal
from engine.play.design.fixes import fix_for
from engine.play.design.random_scenarios import meeting_engagement
from engine.play.game import Game
from engine.rules.skirmish.schema.orders import Fire, Place, Ready, Repair
from tests.support.arena import of_kind, where
from tests.support.frontier import COUNTRIES, RULES, Frontier, announced, duel, in_turn, pass_turn
from tests.support.makers import LAYOUTS, blank, saved

rule = pytest.mark.rule
LINE_UP = RULES.assistants["line_up"]


def maren():
    return files.load(examples()["maren-war"])


def lined_up(*at_war, **answers):
    scenario = maren()
    LINE_UP.edit(scenario, LINE_UP.answers(scenario) | {"at_war": at_war} | answers, 1).apply(scenario)
    assert RULES.problems(scenario) == []
    return scenario


def sizes(scenario):
    return Counter(scenario.country_of(unit) for unit in scenario.units.values())


def messages(scenario):
    return " ".join(problem.message for problem in RULES.problems(scenario))


@rule("SKI-01")
def test_allies_never_fight_and_a_war_within_one_alliance_is_rejected():
    with pytest.raises(BadInput, match="at least one country from each alliance"):
        lined_up("aldria", "brevia")
    frontier = Frontier(*COUNTRIES)
    own, ally = frontier.add("aldria", 10), frontier.add("brevia", 11)
    frontier.add("corvany", 12)
    assert announced(frontier.start(), own).refusal(Fire(unit=own, target=ally)) == "Allies never fire on each other."


@rule("SKI-01", "SKI-02")
@pytest.mark.parametrize("divisions", [1, 2])
def test_two_players_take_a_country_each_and_the_others_are_neutral(divisions):
    scenario = lined_up("brevia", "corvany", divisions=divisions)
    assert sizes(scenario) == {"brevia": 12 * divisions, "corvany": 12 * divisions}
    assert [one.side for one in scenario.countries.values()] == [None, "league", "pact", None]
    assert list(scenario.seats) == ["brevia", "corvany"]
    LINE_UP.edit(scenario, {"at_war": COUNTRIES}, 1).apply(scenario)
    assert sizes(scenario) == dict.fromkeys(COUNTRIES, 12)


@rule("SKI-02", "SKI-04", "SKI-W01")
@pytest.mark.parametrize(("joint", "players"), [((), 4), (("pact",), 3), (("league", "pact"), 2)])
def test_four_countries_can_have_two_three_or_four_players(joint, players):
    scenario = lined_up(*COUNTRIES, joint=joint)
    assert (len(scenario.seats), len(scenario.units)) == (players, 48)
    game, seats = Game(RULES, scenario, 1), {}
    for _ in range(4):
        seats[in_turn(game)] = game.decision.seat
        pass_turn(game)
    assert (len(seats), len(set(seats.values()))) == (4, players)
    assert LINE_UP.answers(scenario)["joint"] == list(joint)


@rule("SKI-03", "SKI-W01", "SKI-09")
def test_a_lone_country_has_two_divisions_and_plays_one_in_each_of_its_turns():
    scenario = lined_up("aldria", "corvany", "dravik")
    assert sizes(scenario) == {"aldria": 24, "corvany": 12, "dravik": 12}
    game = Game(RULES, scenario, 1)
    while game.view(None).turn == 1:
        game.apply(game.computer_order("random"))
    orders = of_kind(game.events, "orders")
    assert [one["country"] == "aldria" for one in orders] in ([True, False] * 2, [False, True] * 2)
    assert len({one["division"] for one in orders}) == 4


@rule("SKI-03")
@pytest.mark.parametrize(("enemies", "depot"), [(("corvany", "dravik"), "brevia_2"), (("corvany",), "aldria_2")])
def test_only_a_lone_country_that_faces_two_uses_the_neutral_depots(enemies, depot):
    frontier = Frontier("aldria", *enemies).sure("damaged")
    own, enemy = frontier.add("aldria", 8, 1, col=2), frontier.add("corvany", 9, 5, col=2)
    duel(game := frontier.start(), own, enemy)
    assert game.refusal(Repair(depot=depot)) is None


def test_an_unchanged_line_up_changes_nothing_and_what_names_a_division_goes_with_it():
    scenario = maren()
    release = {"release": {"formation": scenario.formations_of_side("pact")[-1].id}}
    put("triggers", Trigger(id="a", then=[release]), Trigger(id="b", when=[{"fired": {"trigger": "a"}}])).apply(
        scenario
    )
    put("goals", Goal(id="kept", side="pact", aim={"preserve": release["release"]})).apply(scenario)
    before = saved(scenario)
    assert not LINE_UP.edit(scenario, LINE_UP.answers(scenario), 1).apply(scenario)[1]
    undo, _ = LINE_UP.edit(scenario, {"at_war": ["aldria", "corvany"]}, 1).apply(scenario)
    assert (scenario.triggers["a"].then, "kept" in scenario.goals, errors(RULES.problems(scenario))) == ((), False, [])
    undo.apply(scenario)
    assert saved(scenario) == before


@rule("SKI-06", "SKI-W01")
def test_a_division_is_four_cars_and_eight_tanks_of_five_types():
    scenario = lined_up("aldria", "corvany", divisions=2)
    staff, division = RULES.staff(scenario), list(scenario.formations)[-1]
    faces = [
        (staff.value(unit), staff.face(unit).symbol, staff.face(unit).echelon)
        for unit in scenario.units_under(division)
    ]
    assert Counter(faces) == {
        (1, "armoured_car", ""): 2,
        (2, "armoured_car", "I"): 2,
        (3, "armour", ""): 3,
        (4, "armour", "I"): 3,
        (5, "armour", "II"): 2,
    }


def assert_founded(scenario):
    staff = RULES.staff(scenario)
    owned = Counter((site.kind, site.owner) for site in staff.sites())
    assert owned == {
        **{("Headquarters", id): 1 for id in COUNTRIES},
        **{("Repair depot", id): 2 for id in COUNTRIES},
        **{("Rebuilding yard", id): 1 for id in scenario.sides},
    }
    assert [region.country for region in staff.regions()] == [*COUNTRIES, None]


@rule("SKI-05")
def test_the_standard_board_has_everything_and_is_the_same_turned_half_round():
    scenario = maren()
    board, grid, regions = scenario.board, scenario.board.grid, RULES.staff(scenario).regions()
    assert_founded(scenario)
    assert (grid.columns, grid.rows) == (24, 20)
    assert {"town", "village", "building", "woods", "mountain", "river", "lake"} <= board.terrain_counts().keys()
    assert connected(grid, board.where("ground", ["river"]) & (board.layers["road"] > 0)).max() == 4
    assert all((board.flat(layer) == board.flat(layer)[twin_cells(grid)]).all() for layer in ("ground", "cover"))
    league = regions[0].cells | regions[1].cells
    for cell in range(grid.size):
        borders_enemy = any(league[grid.cell(at)] != league[cell] for at in grid.neighbours(grid.hex(cell)))
        assert regions[-1].cells[cell] == borders_enemy


@pytest.mark.slow
@rule("SKI-05", "SKI-08")
@pytest.mark.parametrize("seed", range(8))
def test_countries_are_laid_out_on_any_map_and_mirrored_if_asked(seed):
    mirror, grid = seed % 2 == 0, Grid(24 + seed, 26 - seed, *LAYOUTS[seed // 2])
    landscape = Landscape(seed=seed, symmetric=mirror, water=seed, coast="none" if mirror else "north")
    scenario = meeting_engagement(RULES, random_board(grid, landscape), None, seed, mirror)
    assert RULES.problems(scenario) == []
    assert_founded(scenario)
    assert len(scenario.units) == 48
    assert scenario.about.turns
    for table in ("units", "markers") if mirror else ():
        places = {(one.at, str(one.data)) for one in scenario.table(table).values()}
        assert places == {(twin(grid, at), data) for at, data in places}


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (3, 3)])
def test_a_map_too_small_for_four_countries_is_refused_with_a_reason(size):
    with pytest.raises(BadInput, match=r"ground|room"):
        meeting_engagement(RULES, blank(*size).board, None, 1)


@pytest.mark.parametrize("size", [(6, 6), (3, 20), (9, 8)])
def test_a_tiny_map_gives_a_war_that_can_be_played(size):
    game = Game(RULES, meeting_engagement(RULES, blank(*size).board, None, 1), 1)
    game.auto_play(dict.fromkeys(game.scenario.seats, "moderate"))
    assert game.outcome


def test_what_is_missing_or_misplaced_is_reported_and_one_click_supplies_it():
    scenario = blank(24, 20, ruleset="skirmish")
    problem = next(one for one in RULES.problems(scenario) if one.message == "The map has no countries yet.")
    fix_for(problem, RULES)[1](problem, scenario, RULES).apply(scenario)
    assert_founded(scenario)
    keep, depot, *_ = scenario.markers.values()
    remove("markers", [keep.id, depot.id]).apply(scenario)
    assert "Aldria has no headquarters." in messages(scenario)
    assert "Aldria has 1 repair depot, where 2 is usual." in messages(scenario)
    others = dict(scenario.markers)
    RULES.assistants["found_countries"].edit(scenario, {}, 1).apply(scenario)
    assert_founded(scenario)
    assert others.items() <= scenario.markers.items()


def test_a_headquarters_must_have_an_owner_room_and_a_way_in():
    frontier = Frontier()
    frontier.start()
    frontier.across("lake", 12)
    frontier.paint("mountain", 2, col=10)
    frontier.mark("second", "headquarters", (12, 19), country="corvany")
    frontier.mark("stray", "repair_depot", (5, 5))
    frontier.mark("dravik_hq", "headquarters", (5, 6), country="dravik")
    PaintIds("country", frontier.board.grid.cells([Hex(5, 5)]), "").apply(frontier.scenario)
    found = messages(frontier.scenario)
    for part in ("where no unit can enter", "more than one headquarters", "shares its hex", "belongs to nobody"):
        assert part in found
    assert "The headquarters of Corvany cannot be reached by the enemy." in found
    assert "dravik_hq is outside its owner's land." in found


@rule("SKI-08", "SKI-35")
def test_units_set_up_in_their_own_country_on_legal_ground_and_may_be_moved_until_confirmed():
    frontier = Frontier(free_setup=True)
    frontier.rules("borders", dmz_depth=1)
    unit, _ = frontier.add("aldria", 5, col=9), frontier.add("aldria", 6, col=9)
    for row, entry in enumerate(("building", "mountain", "river", "lake"), start=1):
        frontier.paint(entry, row, col=8)
    frontier.mark("league", "rebuilding_yard", (7, 0))
    PaintIds("demilitarised", frontier.board.grid.cells([Hex(9, 9)]), "zone").apply(frontier.scenario)
    game = frontier.start(country=None)
    if game.decision.seat != "aldria":
        game.apply(Ready())
    staff, reach = RULES.staff(frontier.scenario), game.view("aldria").reach(unit)
    for at in (3, 5), (9, 12), (9, 9), (9, 15), (8, 1), (8, 2), (8, 3), (8, 4), (10, 2), (12, 0), (7, 0):
        assert game.refusal(Place(unit=unit, to=at))
        assert staff.refuse_hex(game.scenario.units[unit], Hex(*at), [])
        assert at not in reach
    assert game.refusal(Place(unit=unit, to=(9, 6))) == "That space is taken."
    for at in (9, 11), (13, 3):
        assert at in reach
        game.apply(Place(unit=unit, to=at))
    while game.decision.kind == "setup":
        game.apply(Ready())
    assert (where(game, unit), game.view(None).turn) == ((13, 3), 1)
    assert game.refusal(Place(unit=unit, to=(9, 11)))
    put("units", frontier.scenario.units[unit].but(at=(9, 12))).apply(frontier.scenario)
    assert "No unit sets up in the demilitarised zone." in messages(frontier.scenario)
