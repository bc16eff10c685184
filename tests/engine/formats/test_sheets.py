import csv
import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from engine.examples import examples
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.formats.sheets import workbooks
from engine.formats.sheets.exporting import SUFFIXES, export_sheet
from engine.formats.sheets.joining import joined
from engine.model.limits import BadInput
from engine.model.records import Entry, Formation, Orders, Unit
from engine.model.scenario import FORCE_TABLES
from engine.rules.registry import ruleset_named
from parley import Parley, muster
from tests.support.makers import AWKWARD_NAMES, ROOT, SAMPLES, battle, blank
from tests.support.sheets import brought_in, chains, named, written

TACTICAL = ruleset_named("tactical")
PANTHERS = "late_war_germany/panthers"
CLEAN = [
    ["Side", "Battalion", "Company", "Name", "Type", "Pieces", "Frontage"],
    ["Allies", "1/7 Foot", "A Company", "Garde à Pied", "Zouaves", "4", "1.5"],
    ["Allies", "1/7 Foot", "B Company", "Smith, Jones; and Co", "Zouaves", "", "2"],
    ["Axis", "Großdeutschland", "", "<b>&", "Panther Platoon", "2", "0.25"],
]


def workbook(folder, **pages):
    book = Workbook()
    for name, rows in pages.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "forces.xlsx")
    return folder / "forces.xlsx"


def tables(scenario):
    names = [*FORCE_TABLES, *(name for name, entries in scenario.lists.items() if entries)]
    dumps = {name: [record.model_dump(mode="json") for record in scenario.table(name).values()] for name in names}
    return json.dumps(dumps, sort_keys=True, indent=1).splitlines()


def test_a_clean_sheet_gives_sides_formations_templates_and_notes(tmp_path):
    forces = brought_in(written(tmp_path, CLEAN)).forces
    assert {side.name: len(forces.units_of_side(side.id)) for side in forces.sides.values()} == {"Allies": 2, "Axis": 1}
    assert chains(forces) == {
        "Garde à Pied": ["A Company", "1/7 Foot"],
        "Smith, Jones; and Co": ["B Company", "1/7 Foot"],
        "<b>&": ["Großdeutschland"],
    }
    tanks = named(forces, "<b>&")
    assert (tanks.data["equipment"], tanks.data["pieces"], tanks.notes) == ("panther", 2, "Frontage: 0.25")
    assert "panther" in forces.lists["equipment"]


def test_a_row_without_a_known_template_is_a_unit_with_a_problem(tmp_path):
    imported = brought_in(written(tmp_path, CLEAN))
    problems = [one.message for one in TACTICAL.problems(imported.forces) if one.table == "units"]
    assert len(problems) == 2
    assert all("Zouaves" in message for message in problems)
    assert imported.warnings == ["Rows 2, 3: No template is known for “Zouaves”, so Allies has 2 units to finish."]


@pytest.mark.slow
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_an_untidy_sheet_gives_the_same_forces_as_a_clean_one(tmp_path, separator, encoding):
    head, *body = CLEAN
    body = [[*row[:5], row[5] and f"{row[5]},0", row[6].replace(".", ","), ""] for row in body]
    body[1][:2] = " ALLIES ", "1/7 FOOT"
    rows = [["Kursk, July; 1943"], [], [word.upper() for word in head], body[0], [""] * 7, *body[1:], []]
    untidy = brought_in(written(tmp_path, rows, separator, encoding, "untidy.TXT"))
    assert tables(untidy.forces) == tables(brought_in(written(tmp_path, CLEAN)).forces)


def test_a_workbook_gives_the_same_forces_and_names_the_worksheet_left_unread(tmp_path):
    body = [[*row[:5], float(row[5]) if row[5] else None, float(row[6])] for row in CLEAN[1:]]
    imported = brought_in(workbook(tmp_path, Cover=[["Kursk"]], Units=[["Kursk"], [], CLEAN[0], *body]))
    assert tables(imported.forces) == tables(brought_in(written(tmp_path, CLEAN)).forces)
    assert "“Cover” was not read" in imported.warnings[0]


def test_the_designer_can_choose_the_encoding(tmp_path):
    path = written(tmp_path, "Name,Side\n5-я гв. ТА,Red\n", encoding="cp1251")
    assert list(chains(brought_in(path, encoding="cp1251").forces)) == ["5-я гв. ТА"]


def test_a_parent_is_found_by_id_or_name_wherever_it_stands(tmp_path):
    text = "Id,Name,Parent,Side\n3,Scouts,2,\n1,Corps,NULL,Red\n2,Brigade,corps,\n4,Guns,Reserve,Blue\n"
    forces = brought_in(written(tmp_path, text)).forces
    assert chains(forces) == {"Scouts": ["Brigade", "Corps"], "Guns": ["Reserve"]}
    assert forces.side_of(named(forces, "Scouts")) == "red"


def test_parents_of_one_name_on_two_sides_stay_apart(tmp_path):
    text = "Name,Parent,Side\nI Corps,,Blue\nI Corps,,Red\nGuards,I Corps,Blue\nJäger,I Corps,Red\n"
    forces = brought_in(written(tmp_path, text)).forces
    assert [forces.side_of(unit) for unit in forces.units.values()] == ["blue", "red"]


def test_a_loop_of_parents_is_cut_and_reported(tmp_path):
    imported = brought_in(written(tmp_path, "Name,Parent\nA,B\nB,A\nC,B\n"))
    assert chains(imported.forces) == {"C": ["B", "A"]}
    assert any(warning.startswith("Row 2: Through “B”") for warning in imported.warnings)


def test_an_outline_names_each_formation_once(tmp_path):
    text = "Division,Brigade,Unit\n1st,,\n,Guards,Grenadiers\n,,Coldstream\n,Line,Buffs\n2nd,,Guns\n"
    assert chains(brought_in(written(tmp_path, text)).forces) == {
        "Grenadiers": ["Guards", "1st"],
        "Coldstream": ["Guards", "1st"],
        "Buffs": ["Line", "1st"],
        "Guns": ["2nd"],
    }


def test_a_type_is_looked_for_in_the_countrys_own_nation_first(tmp_path):
    text = "Country,Name,Type\nGermany,A,mortar\nUnited States,B,mortar\n"
    imported = brought_in(written(tmp_path, text))
    nations = TACTICAL.catalogue.nations
    assert [nations[met.choice.nation].name for met in imported.types] == ["Germany", "United States"]


def test_countries_share_the_period_that_the_types_suggest_or_the_designer_chooses(tmp_path):
    path = written(tmp_path, "Country,Name,Type\nUnited States,A,infantry\nGerman,B,Panther Platoon\n")
    ours, theirs = (TACTICAL.catalogue.nations[one.nation] for one in brought_in(path).forces.countries.values())
    assert (ours.name, theirs.name, ours.period) == ("United States", "Germany", theirs.period)
    imported = brought_in(path, nations={"united states": "late_war_soviet_union"})
    assert imported.types[0].choice.nation == "late_war_soviet_union"


def test_a_mapping_overrules_the_guesses(tmp_path):
    choices = {
        "columns": {"FRONTAGE": "ignore"},
        "types": {"zouaves": PANTHERS},
        "sides": {"Allies": "red", "axis": "blue"},
    }
    imported = brought_in(written(tmp_path, CLEAN), **choices)
    unit = named(imported.forces, "Garde à Pied")
    assert (unit.data["equipment"], unit.notes, imported.forces.side_of(unit)) == ("panther", "Type: Zouaves", "red")
    assert imported.warnings == []


def test_a_cell_that_cannot_be_read_is_reported_by_row_and_kept(tmp_path):
    imported = brought_in(written(tmp_path, "Name,Side,Equipment,Pieces\nA,Red,panther,2\n\nB,Red,Panther,lots\n"))
    assert imported.warnings == ["Row 4: Pieces is “lots”, but it should be a whole number."]
    assert named(imported.forces, "B").notes == "Pieces: lots"


def test_captions_ruled_lines_and_totals_are_not_units(tmp_path):
    text = "Side;Name;Men\n---;---;---\nRed;;\n;A;1.200,5\n;B;2,5\nBlue;;\n;C;3\nTotal;;1.206\n"
    imported = brought_in(written(tmp_path, text))
    assert [(unit.name, imported.forces.side_of(unit), unit.notes) for unit in imported.forces.units.values()] == [
        ("A", "red", "Men: 1200.5"),
        ("B", "red", "Men: 2.5"),
        ("C", "blue", "Men: 3"),
    ]
    assert imported.warnings[0] == "Row 8 adds up the others, so it is not a unit."


def test_a_bare_list_of_names_loses_no_row_in_silence(tmp_path):
    assert list(chains(brought_in(written(tmp_path, "Kursk\nUnit\nAlpha\n")).forces)) == ["Alpha"]
    path = written(tmp_path, "Alpha\nBravo\n")
    assert brought_in(path).warnings[0].startswith("Row 1 was taken for the headings")
    assert list(chains(brought_in(path, heading_row=0).forces)) == ["Alpha", "Bravo"]


def test_a_third_side_is_kept_as_a_neutral_country(tmp_path):
    imported = brought_in(written(tmp_path, "Name,Side\nA,Rome\nB,Carthage\nC,Syracuse\n"))
    assert [imported.forces.side_of(unit) for unit in imported.forces.units.values()] == ["blue", "red", None]
    assert "“Syracuse” is neutral" in imported.warnings[0]


@pytest.mark.parametrize(
    ("content", "choices", "cause"),
    [
        ("", {}, "It is empty"),
        ("Name,Side\n", {}, "no rows under the headings"),
        ('Name,Side\nA,Red\n"B,Red\nC,Red\n', {}, "Row 3 opens a quotation mark"),
        ("PK\3\4 torn", {}, "damaged"),
        ("Name\nà", {"encoding": "ascii"}, "not written in ascii"),
        ("Name\nA", {"columns": {"Nom": "name"}}, "names the column “Nom”"),
        ("Name\nA", {"columns": {"Name": "rank"}}, "as “rank”"),
        ("Name,Type\nA,x", {"types": {"x": "Ornithopter"}}, "no such template"),
        ("Name,Country\nA,Ruritania", {"nations": {"Ruritania": "Atlantis"}}, "no such nation"),
        ("Record,Id\nrules,parley", {}, "for the parley rules"),
        ("Record,Id,Details\nunit,u1,{oops", {}, "Row 2, Details"),
        ("Name,Parent\n" + "".join(f"n{n},n{n + 1}\n" for n in range(40)), {}, "nested more than"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, content, choices, cause):
    with pytest.raises(BadInput, match=f"forces.csv: .*{cause}"):
        brought_in(written(tmp_path, content), **choices)


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    path = workbook(tmp_path, Units=CLEAN)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(3 << 20))
    monkeypatch.setattr(workbooks, "UNPACKED_BYTES", 2 << 20)
    with pytest.raises(BadInput, match="unpacks to 3 MB"):
        brought_in(path)


words = st.sampled_from([*AWKWARD_NAMES, "", "NULL", "-", "'=x", " 007 ", "a [f0]", "f1", "a\r\nb"]) | st.text(
    max_size=8
)
oddities = (
    words
    | st.none()
    | st.booleans()
    | st.integers()
    | st.floats(-9, 9)
    | st.just(2.0)
    | st.lists(st.integers(), max_size=2)
)


@st.composite
def orders_of_battle(draw):
    """Unfinished and illegal ones too."""
    scenario, schema = blank(), TACTICAL.schema

    def data(table):
        odd = draw(st.dictionaries(st.sampled_from([*schema.blank(table), "novelty"]), oddities, max_size=2))
        return draw(st.sampled_from([schema.blank(table), {}])) | odd

    for table in "sides", "countries", "seats":
        for id, record in scenario.table(table).items():
            scenario.table(table)[id] = record.but(name=draw(words))
    scenario.sides["red"] = scenario.sides["red"].but(briefing=draw(words), colour="#102030")
    scenario.countries["c"] = scenario.countries["red"].but(id="c", side=None, data=data("countries"))
    scenario.table("equipment")["own"] = Entry(id="own", name=draw(words), data=data("equipment"))
    ids = [f"f{number}" for number in range(draw(st.integers(1, 4)))]
    for id in ids:
        scenario.formations[id] = Formation(
            id=id,
            name=draw(words),
            country=draw(st.sampled_from([*scenario.countries, "lost"])),
            parent=draw(st.sampled_from([None, "lost", *ids])),
            orders=draw(st.sampled_from([Orders(), Orders(stance="attack", waypoints=[(1, 2)])])),
            data=data("formations"),
        )
    for id in draw(st.lists(st.sampled_from(["u1", "U1", "f0", "07", "=1", " u"]), unique=True, max_size=4)):
        place = {"formation": draw(st.sampled_from([*ids, "lost"])), "at": draw(st.sampled_from([None, (3, 4)]))}
        scenario.units[id] = Unit(id=id, name=draw(words), notes=draw(words), data=data("units"), novel=1, **place)
    return scenario


@pytest.mark.slow
@settings(max_examples=30)
@given(scenario=orders_of_battle(), suffix=st.sampled_from(SUFFIXES))
def test_export_then_import_is_lossless(tmp_path, scenario, suffix):
    export_sheet(scenario, TACTICAL.schema, tmp_path / f"out{suffix}")
    assert tables(brought_in(tmp_path / f"out{suffix}").forces) == tables(scenario)


@pytest.fixture(scope="module")
def fielded():
    return battle()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_names_stay_text_and_a_sound_export_comes_back_with_no_warning(tmp_path, fielded, suffix):
    scenario, path, names = fielded.copy(), tmp_path / f"out{suffix}", [*AWKWARD_NAMES, "+1", "@SUM(A1)", "-A1"]
    for unit, name in zip(list(scenario.units.values()), names, strict=False):
        scenario.units[unit.id] = unit.but(name=name)
    export_sheet(scenario, TACTICAL.schema, path)
    if suffix == ".xlsx":
        cells = [cell for row in load_workbook(path).active.iter_rows() for cell in row]
        assert set(names) <= {cell.value for cell in cells if cell.data_type == "s"}
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter="," if suffix == ".csv" else "\t") for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@", "-A"))]
    imported = brought_in(path)
    assert (tables(imported.forces), imported.warnings) == (tables(scenario), [])


def test_an_exported_sheet_can_be_edited_and_added_to(tmp_path, fielded):
    export_sheet(fielded, TACTICAL.schema, tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    unit = next(row for row in rows if row["Record"] == "unit")
    home = fielded.formations[fielded.units[unit["Id"]].formation]
    unit["Pieces"] = "11"
    next(row for row in rows if (row["Record"], row["Id"]) == ("formation", home.id))["Name"] = "Renamed"
    rows += [unit | {"Name": "Copy"}, {"Name": "New", "Part of": "renamed", "Type": "Panther Platoon"}]
    table = [list(unit), *([row.get(key, "") for key in unit] for row in rows)]
    forces = brought_in(written(tmp_path, table)).forces
    assert len(forces.units) == len(fielded.units) + 2
    assert forces.units[unit["Id"]].data["pieces"] == 11
    assert {one.formation for one in (forces.units[unit["Id"]], named(forces, "Copy"), named(forces, "New"))} == {
        home.id
    }
    assert named(forces, "New").data["equipment"] == "panther"


def test_adding_changes_none_of_the_forces_already_there(tmp_path, fielded):
    edited, first = fielded.copy(), next(iter(fielded.units.values()))
    kit = first.data["equipment"]
    edited.lists["equipment"][kit] = edited.lists["equipment"][kit].with_data(speed=59)
    export_sheet(edited, TACTICAL.schema, tmp_path / "out.csv")
    both = joined(fielded, brought_in(tmp_path / "out.csv", into=fielded).forces, TACTICAL.schema)
    for name in (*FORCE_TABLES, "equipment"):
        assert fielded.table(name).items() <= both.table(name).items()
    twin = list(both.units.values())[len(fielded.units)]
    assert both.lists["equipment"][twin.data["equipment"]].data["speed"] == 59
    assert twin.formation not in fielded.formations
    assert both.formations[twin.formation].name == fielded.formations[first.formation].name


def test_added_newcomers_get_countries_of_their_own_and_a_seat(tmp_path, fielded):
    both = joined(fielded, brought_in(written(tmp_path, CLEAN), into=fielded).forces, TACTICAL.schema)
    assert both.sides == fielded.sides
    assert [country.name for country in both.countries.values()][2:] == ["Allies", "Axis"]
    assert {id for seat in both.seats.values() for id in seat.countries} == both.countries.keys()


def test_sheets_work_for_rules_with_four_countries_and_no_templates(tmp_path):
    rules = Parley()
    forces = brought_in(written(tmp_path, "Name,Country,Spears\nWolves,West,5\nOtters,south,1\n"), rules).forces
    assert [(forces.formations[one.formation].country, one.data["spears"]) for one in forces.units.values()] == [
        ("west", 5),
        ("south", 1),
    ]
    scenario = muster(forces, {"north": [(0, 0)], "east": [(1, 1)]})
    scenario.table("banners")["b"] = Entry(id="b", name="Raven", data={"beast": "raven"})
    scenario.units["east0"] = scenario.units["east0"].with_data(banner="b", camp=[2, 3])
    export_sheet(scenario, rules.schema, tmp_path / "out.xlsx")
    assert tables(brought_in(tmp_path / "out.xlsx", rules).forces) == tables(scenario)


@pytest.mark.slow
def test_the_command_line_imports_with_a_mapping_and_exports_without_qt(tmp_path):
    written(tmp_path, CLEAN)
    (tmp_path / "mapping.toml").write_text(f'[types]\nZouaves = "{PANTHERS}"\n')
    script = (
        "import sys; from pathlib import Path; from studio.cli.importing import import_;"
        "from studio.cli.publishing import export;"
        "folder = Path(sys.argv[1]);"
        "import_([folder / 'forces.csv'], folder / 'in.oob.json', mapping=folder / 'mapping.toml', as_json=True);"
        "export(str(folder / 'in.oob.json'), folder / 'out.TSV');"
        "assert not {'PySide6', 'openpyxl'} & set(sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, capture_output=True, check=True)
    assert json.loads(run.stdout.splitlines()[0])["warnings"] == []
    saved = files.load_as(OrderOfBattle, tmp_path / "in.oob.json").forces
    assert tables(brought_in(tmp_path / "out.TSV").forces) == tables(saved)


@pytest.mark.skipif(not (SAMPLES / "oob").is_dir(), reason="the sample sheets are not here")
@pytest.mark.parametrize(
    ("name", "units", "first"),
    [
        ("assaye_1803_unit.csv", 45, "Wellesley"),
        ("derived-assaye_1803_unit.xlsx", 45, "Wellesley"),
        ("germany_1813/Units_Static_Data.csv", 205, "10th"),
        ("germany_1813/Leaders_Static_Data.csv", 118, "Arrighi"),
        ("germany_1813/Scenarios_Units_Data.csv", 92, "10FrInf"),
    ],
)
def test_real_sheets_lose_no_unit(name, units, first):
    found = list(brought_in(SAMPLES / "oob" / name).forces.units.values())
    assert (len(found), found[0].name) == (units, first)


def test_a_list_of_figures_or_choices_has_a_cell_of_its_own(tmp_path):
    operational = ruleset_named("operational")
    rows = [["Side", "Name", "Attack at 1, 2… steps", "Defence at 1, 2… steps", "Abilities"]]
    rows.append(["Allies", "9th Foot", "3 | 5", "4/7", "Recon, entrench"])
    (unit,) = brought_in(written(tmp_path, rows), operational).forces.units.values()
    assert [unit.data[key] for key in ("attack", "defence", "abilities")] == [[3, 5], [4, 7], ["recon", "entrench"]]
    landing = files.load(examples()["normandy"])
    export_sheet(landing, operational.schema, tmp_path / "out.csv")
    assert ",2 | 4 | 6,4 | 6 | 8," in (tmp_path / "out.csv").read_text("utf-8-sig")
    assert tables(brought_in(tmp_path / "out.csv", operational).forces) == tables(landing)


def test_a_nameless_row_can_be_part_of_a_formation_further_down(tmp_path):
    text = "Id,Name,Type,Part of,Division\n7,,,Guards,1st\n8,Guards,,,1st\n9,A Coy,Infantry,Guards,1st\n"
    assert chains(brought_in(written(tmp_path, text)).forces) == {"7": ["Guards", "1st"], "A Coy": ["Guards", "1st"]}
