"""Sheets that are easy to misread, counter lists and ORBAT Mapper's scenarios."""

import json
import sys
from datetime import date

import pytest
from openpyxl import Workbook

import engine
from engine.edit.history import History
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets.exporting import export_orbat
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.play.design.fixes import fix_for
from engine.rules.registry import check, ruleset_named, shareable
from tests.support.makers import CASES, battle
from tests.support.sheets import brought_in, chains, named, written

OPERATIONAL = ruleset_named("operational")


def case(name, rules=OPERATIONAL):
    return brought_in(CASES / "sheets" / name, rules)


def figures(forces, field):
    values = [unit.data[field] for unit in forces.units.values()]
    return [value[-1] if isinstance(value, list) else value for value in values]


def doubted(forces):
    """The units that have a Problem once the forces are saved and opened again."""
    again = files.from_bytes(files.to_bytes(OrderOfBattle(forces))).forces
    return [again.units[id].name for id in dict.fromkeys(one.id for one in check(again) if one.table == "units")]


@pytest.mark.parametrize(
    ("rules", "countries", "sides"),
    [
        ("operational", "German,British,American", "axis allies allies"),
        ("operational", "Italy,Soviets,Canadian,Finland", "axis allies allies axis"),
        ("theater", "US,Soviet,West German,East Germany,Polish", "blue red blue red red"),
        ("tactical", "British,American,German", "blue blue red"),
        ("tactical", "Egypt,Israel,Syria", "blue red blue"),
    ],
)
def test_countries_with_no_side_join_those_that_they_fought_beside(tmp_path, rules, countries, sides):
    text = "Name,Type,Nationality\n" + "".join(f"{one},Infantry,{one}\n" for one in countries.split(","))
    forces = brought_in(written(tmp_path, text), ruleset_named(rules)).forces
    assert [forces.side_of(unit) for unit in forces.units.values()] == sides.split()


def test_a_nationality_has_its_own_templates():
    imported = case("nationality-without-side.csv")
    assert [met.choice.nation for met in imported.types] == ["germany", "britain", "united_states"]
    assert imported.warnings == []


@pytest.mark.parametrize(("names", "sides"), [("NATO,Warsaw Pact", "blue red"), ("France,Britain", "red blue")])
def test_a_column_of_sides_keeps_its_two_apart(tmp_path, names, sides):
    text = "Name,Side\n" + "".join(f"{name},{name}\n" for name in names.split(","))
    forces = brought_in(written(tmp_path, text), ruleset_named("theater")).forces
    assert [forces.side_of(unit) for unit in forces.units.values()] == sides.split()


@pytest.mark.parametrize("rules", ["operational", "theater", "skirmish", "tactical"])
def test_a_unit_of_no_known_type_has_a_problem_under_any_rules(tmp_path, rules):
    text = "Country,Name,Type\nBritain,Guards,Armour\nBritain,Airship Detachment,Zeppelin\n"
    assert doubted(brought_in(written(tmp_path, text), ruleset_named(rules)).forces) == ["Airship Detachment"]


def test_a_units_doubt_is_dismissed_with_one_edit_and_is_never_published():
    forces = case("unknown-type.csv").forces
    assert not any(unit.doubts for unit in shareable(forces).units.values())
    (problem,) = [problem for problem in check(forces) if problem.table == "units"]
    History(forces).do("Dismiss", fix_for(problem, OPERATIONAL)[1](problem, forces, OPERATIONAL))
    assert doubted(forces) == []


def test_a_counter_list_makes_units_with_its_figures():
    imported = case("counter-list.csv")
    forces = imported.forces
    assert (figures(forces, "attack"), figures(forces, "defence")) == ([12, 3, 7, 1], [7, 5, 3, 2])
    assert figures(forces, "size") == ["division", "regiment", "brigade", "battalion"]
    assert figures(forces, "symbol") == ["armour", "infantry", "armour", "infantry"]
    assert (imported.warnings, doubted(forces)) == ([], [])


def test_counters_move_as_far_as_they_say_and_can_be_played():
    forces = case("counter-list.csv").forces
    forces.board = Board.blank(Grid(31, 31))
    for unit, allowance in zip(list(forces.units.values()), (10, 4, 9, 4), strict=True):
        reach = OPERATIONAL.staff(forces).reach_by_turn(unit.but(at=Hex(15, 15)), 1)
        assert max(forces.board.grid.distance(Hex(15, 15), forces.board.grid.hex(cell)) for cell in reach) == allowance
    History(forces).do("Deploy", OPERATIONAL.random_deployment(forces, 1))
    forces.about = forces.about.but(turns=3)
    assert errors(check(forces)) == []
    assert engine.auto_play(forces).turns >= 1


@pytest.mark.parametrize(
    ("headings", "cells", "attack", "defence"),
    [
        ("Factors", "4-5-6", [2, 3, 4], [2, 4, 5]),
        ("Strength", "6-4", [2, 4, 6], [2, 4, 6]),
        ("AF,DF,MA", "8/4,6/3,5", [4, 8], [3, 6]),
        ("Attack,Defence", "1.2E+01,9.0", [4, 8, 12], [3, 6, 9]),
        ("Combat,Steps", "(6),2", [3, 6], [3, 6]),
    ],
)
def test_counter_figures_are_read_as_games_print_them(tmp_path, headings, cells, attack, defence):
    forces = brought_in(written(tmp_path, f"Side,Name,Type,{headings}\nAxis,A,INF,{cells}\n"), OPERATIONAL).forces
    assert [named(forces, "A").data[key] for key in ("attack", "defence")] == [attack, defence]
    assert doubted(forces) == []


def test_a_blank_among_a_counters_figures_is_a_problem(tmp_path):
    text = "Side,Name,Type,Attack,Defence\nAxis,A,INF,,4\nAxis,B,INF,3,4\nAxis,C,INF,,\n"
    assert doubted(brought_in(written(tmp_path, text), OPERATIONAL).forces) == ["A"]


def test_rules_that_cannot_use_counter_figures_say_so_in_the_document():
    forces = case("counter-list.csv", ruleset_named("theater")).forces
    assert any("“Attack”, “Defense” are only in the notes" in problem.message for problem in check(forces))


def test_a_merged_cell_counts_for_each_of_its_rows():
    above = [chain[0] for chain in chains(case("merged-formation.xlsx").forces).values()]
    assert above == ["352nd Division"] * 3 + ["1st Division"] * 2 + ["United States forces"]


def test_a_formula_with_no_saved_result_is_worked_out():
    forces = case("formulas-without-results.xlsx").forces
    assert (list(chains(forces)), figures(forces, "points")) == (["916th Grenadiers", "16th Infantry"], [24, 36])


def book_with(folder, *cells):
    """One unit, whose name and points are each a value and its format."""
    book = Workbook()
    book.active.append(["Side", "Name", "Points", "Type"])
    book.active.append(["Axis", *(value for value, _ in cells), "Infantry"])
    for column, (_, number_format) in zip("BC", cells, strict=True):
        book.active[f"{column}2"].number_format = number_format
    book.save(folder / "a.xlsx")
    return brought_in(folder / "a.xlsx", OPERATIONAL).forces


@pytest.mark.parametrize("formula", ["=NOSUCH(1)", "=C2", "=SUM(SEQUENCE(1000000,10000))", "=1+"])
def test_a_formula_that_cannot_be_worked_out_is_a_problem(tmp_path, formula):
    (unit,) = book_with(tmp_path, ("A", "@"), (formula, "0")).units.values()
    assert f"{formula} in C2 has no saved result" in unit.doubts[0]


def test_numbers_and_dates_read_as_the_sheet_shows_them(tmp_path):
    forces = case("formatted-numbers.xlsx").forces
    assert (list(chains(forces)), "75%" in named(forces, "5.10").notes) == (["5.1", "5.9", "5.10"], True)
    forces = case("designations-stored-as-dates.xlsx").forces
    assert (list(chains(forces)), doubted(forces)) == (["1/7", "2/7", "II/916"], [])
    assert named(book_with(tmp_path, (1 / 7, "# ?/?"), (3050, '#,##0" pts"')), "1/7").data["points"] == 3050
    assert doubted(book_with(tmp_path, (date(2024, 1, 7), "[$-409]d\\-mmm;@"), (30, "0"))) == ["7-Jan"]


def test_formations_of_one_name_are_told_apart_by_their_echelons_or_doubted(tmp_path):
    assert chains(case("same-name-formations.csv").forces) == {
        "Able Company": ["1st Battalion", "16th Infantry"],
        "Baker Company": ["1st Battalion", "18th Infantry"],
    }
    text = "Side,Name,Part of,Type\nAxis,I Bn,A,\nAxis,I Bn,B,\nAxis,1 Coy,I Bn,Infantry\n"
    assert "Row 2: Several rows are called “I Bn”" in " ".join(
        brought_in(written(tmp_path, text), OPERATIONAL).warnings
    )


def test_a_column_of_depths_makes_the_tree(tmp_path):
    first, other = ["1st Division", "V Corps"], ["29th Division", "V Corps"]
    right = {"16th Infantry": first, "18th Infantry": first, "116th Infantry": other, "Ranger Group": ["V Corps"]}
    assert chains(case("depth-column.csv").forces) == right
    text = (CASES / "sheets" / "depth-column.csv").read_text()
    for depth, word in enumerate(["Corps", "Division", "Regiment"]):
        text = text.replace(f",{depth},", f",{word},")
    assert chains(brought_in(written(tmp_path, text), OPERATIONAL).forces) == right


def test_a_column_of_experience_makes_no_tree(tmp_path):
    text = "Side,Name,Type,Level\nAxis,A,Infantry,1\nAxis,B,Infantry,2\nAxis,C,Infantry,3\n"
    imported = brought_in(written(tmp_path, text), OPERATIONAL)
    assert (len(imported.forces.formations), imported.account.left_out[0].places) == (1, ["Level"])


def test_a_row_with_too_many_cells_is_mended_if_it_can_be_and_is_a_problem(tmp_path):
    forces = case("row-with-extra-cell.csv").forces
    assert (figures(forces, "attack"), figures(forces, "defence")) == ([4, 5, 3], [6, 7, 2])
    assert doubted(forces) == ["16th Infantry"]
    text = "Side,Name,Type\nAxis,A,Infantry\nAxis,Smith, Jones,Infantry\nAxis,C,Infantry,\n"
    assert doubted(brought_in(written(tmp_path, text), OPERATIONAL).forces) == ["Smith"]


def test_an_encoding_that_is_not_unicode_is_named_unless_it_was_chosen():
    (warning,) = case("russian-1251.csv").warnings
    assert ("cp1251" in warning, "--encoding" in warning) == (True, True)
    assert brought_in(CASES / "sheets" / "russian-1251.csv", OPERATIONAL, encoding="cp1251").warnings == []


def test_every_row_is_read_or_left_out_with_its_place(tmp_path):
    text = "Kursk\nSide,Name,Men\nAxis,,\n,A,1\nSide,Name,Men\n,B,2\nTotal,,3\n"
    account = brought_in(written(tmp_path, text), OPERATIONAL).account
    assert account.read == {"row": 2, "caption": 1}
    assert sorted(place for omission in account.left_out for place in omission.places) == [
        "Men",
        "row 1",
        "row 5",
        "row 7",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("ids", ["", "1"])
def test_the_work_grows_only_as_the_rows_do_whatever_repeats(tmp_path, ids):
    def calls(regiments):
        lines = ["Side,Id,Name,Part of,Type"]
        for number in range(regiments):
            lines += [f"Axis,,Regiment {number},,", f"Axis,{ids},1st Battalion,Regiment {number},"]
            lines += [f"Axis,,{letter} Company,{ids or '1st Battalion'},Infantry" for letter in "AB"]
        path, count = written(tmp_path, "\n".join(lines)), [0]
        sys.setprofile(lambda *_: count.__setitem__(0, count[0] + 1))
        try:
            assert len(brought_in(path, OPERATIONAL).forces.units) == 2 * regiments
        finally:
            sys.setprofile(None)
        return count[0]

    calls(1)
    assert calls(300) < 11 * calls(30)


def orbat_unit(name, entity, echelon, *parts):
    return {"id": name, "name": name, "sidc": f"10031000{echelon}{entity}", "subUnits": list(parts)}


ORBAT = {
    "type": "ORBAT-mapper",
    "sides": [
        {"name": "Allied forces", "standardIdentity": "3", "groups": [{"name": "British forces", "subUnits": [
            orbat_unit("6th Airborne", "1211000001", 21,
                orbat_unit("3rd Parachute", "1211000001", 18),
                orbat_unit("Recce", "1213000000", 16) | {"description": "<b>&", "location": [0, 49]},
                orbat_unit("Band", "1602000000", 15) | {"sidc": "10031100001103000000"}),
        ]}]},
        {"name": "Germany", "standardIdentity": "6", "groups": [], "subUnits": [
            orbat_unit("21 Panzer", "1205000000", 21, orbat_unit("22 Panzer", "1205000000", 17)),
        ]},
    ],
}  # fmt: skip


def codes(units):
    """By name, without the digit that gives the side."""
    found = {}
    for unit in units:
        found |= {unit["name"]: unit["sidc"][:3] + unit["sidc"][4:]} | codes(unit["subUnits"])
    return found


def tops(content):
    sides = content["sides"]
    return [unit for side in sides for group in [side, *side["groups"]] for unit in group.get("subUnits", ())]


def test_orbat_mappers_hierarchy_and_symbols_come_in_and_go_out_again(tmp_path):
    imported = brought_in(written(tmp_path, json.dumps(ORBAT), name="a.json"), OPERATIONAL)
    forces = imported.forces
    assert chains(forces) == {name: ["6th Airborne"] for name in ("3rd Parachute", "Recce", "Band")} | {
        "22 Panzer": ["21 Panzer"]
    }
    assert [forces.country_of(unit) for unit in forces.units.values()] == ["britain"] * 3 + ["germany"]
    assert figures(forces, "symbol") == ["airborne", "recon", "infantry", "armour"]
    assert figures(forces, "size") == ["brigade", "battalion", "regiment", "regiment"]
    assert (doubted(forces), named(forces, "Recce").notes.split("\n")[0]) == (["Band"], "<b>&")
    assert imported.account.left_out[0].places == ["“Recce”"]
    export_orbat(files.from_bytes(files.to_bytes(OrderOfBattle(forces))).forces, OPERATIONAL, tmp_path / "out.json")
    assert codes(tops(json.loads((tmp_path / "out.json").read_text("utf-8")))) == codes(tops(ORBAT))


@pytest.mark.parametrize("rules", ["tactical", "skirmish", "operational", "theater"])
def test_forces_come_back_from_orbat_mapper_with_their_values(tmp_path, rules):
    scenario, ruleset = battle(ruleset=rules), ruleset_named(rules)
    export_orbat(scenario, ruleset, tmp_path / "out.json")
    back = brought_in(tmp_path / "out.json", ruleset).forces

    def roster(forces):
        rows = []
        for unit in forces.units.values():
            above = [formation.title for formation in forces.chain_of_command(unit.formation)]
            rows.append((forces.side_of(unit), above, unit.title, json.dumps(unit.data, sort_keys=True)))
        return sorted(rows)

    assert roster(back) == roster(scenario)
    assert doubted(back) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"type": "ORBAT-mapper-encrypted"}, "password"),
        ({"type": "ORBAT-mapper", "sides": []}, "no units"),
        ({"type": "ORBAT-mapper", "sides": [{"groups": 3}]}, r"sides\[0\].groups"),
        ({"a": 1}, "not from ORBAT Mapper"),
    ],
)
def test_a_broken_orbat_is_refused_by_name_and_cause(tmp_path, content, cause):
    with pytest.raises(BadInput, match=f"a.json: .*{cause}"):
        brought_in(written(tmp_path, json.dumps(content), name="a.json"))
