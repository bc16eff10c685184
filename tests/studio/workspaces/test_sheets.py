from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from studio.workspaces.shared.notices import ProblemsPanel
from tests.support.driver import words_in
from tests.support.makers import battle, blank, saved

SHEET = (
    "Order of battle\n\nSide;Verband;Rufname;Name;Type\nNord;<b>&;=A1;Erste;Zouaves\nSüd;Garde;Adler;Zweite;Zouaves\n"
)


def import_sheet(studio, path, handler):
    studio.name_file(path)
    studio.expect(handler)
    studio.menu("File", "Import a sheet")


def sheet(folder, text=SHEET, encoding="cp1252"):
    (folder / "forces.csv").write_bytes(text.encode(encoding))
    return folder / "forces.csv"


def test_the_preview_follows_each_choice_and_the_import_is_one_undo_step(painter, tmp_path):
    before = saved(painter.document.scenario)

    def correct(dialog):
        assert "2 rows: 2 units in 2 formations, 2 with no template" in words_in(dialog)
        painter.choose(dialog.columns.boxes[2], "Name")
        painter.wait(lambda: dialog.columns.boxes[3].currentText() == "Keep in notes")
        painter.row(dialog.types.types, "Süd")
        painter.type_in(dialog.types.search, "panther platoon")
        painter.row(dialog.types.templates, "Panther Platoon")
        painter.wait(lambda: "1 with no template" in words_in(dialog))
        painter.click(dialog.choices.tabBar(), dialog.choices.tabBar().tabRect(1).center())
        painter.choose(dialog.sides.boxes["Nord"], "Neutral")
        painter.press("Import", dialog)

    import_sheet(painter, sheet(tmp_path), correct)
    scenario = painter.document.scenario
    first, second = scenario.units.values()
    assert (first.name, scenario.formations[first.formation].name, scenario.side_of(first)) == ("=A1", "<b>&", None)
    assert (second.name, second.notes) == ("Adler", "Name: Zweite\nType: Zouaves")
    assert "Panther" in scenario.lists["equipment"][second.data["equipment"]].name
    assert [problem.id for problem in painter.problems() if problem.table == "units"] == [first.id]
    assert painter.steps == ["Import a sheet"]
    painter.keys("Ctrl+Z")
    assert saved(painter.document.scenario) == before


def test_choosing_a_nation_finds_its_templates(painter, tmp_path):
    def pick(dialog):
        painter.click(dialog.choices.tabBar(), dialog.choices.tabBar().tabRect(1).center())
        painter.choose(dialog.sides.nation_boxes["Nord"], "Soviet Union")
        painter.wait(lambda: "no template" not in words_in(dialog))
        painter.press("Import", dialog)

    import_sheet(painter, sheet(tmp_path, "Side,Name,Type\nNord,Erste,infantry\n"), pick)
    scenario = painter.document.scenario
    (unit,) = scenario.units.values()
    assert "soviet_union" in scenario.countries["blue"].nation
    assert scenario.lists["equipment"][unit.data["equipment"]].data["role"] == "infantry"


def test_a_sheet_adds_to_the_forces_unless_told_to_replace_them(studio, tmp_path):
    studio.open(battle())
    units = len(studio.document.scenario.units)
    import_sheet(studio, sheet(tmp_path), lambda dialog: studio.press("Import", dialog))
    assert len(studio.document.scenario.units) == units + 2

    def replace(dialog):
        studio.press("Replace the forces", dialog)
        studio.press("Import", dialog)

    import_sheet(studio, sheet(tmp_path), replace)
    assert [unit.name for unit in studio.document.scenario.units.values()] == ["Erste", "Zweite"]


def test_the_designer_chooses_the_encoding_and_a_wrong_one_cannot_be_imported(painter, tmp_path):
    def recode(dialog):
        assert dialog.encoding.currentText() == "Automatic: Cyrillic (Windows-1251)"
        painter.choose(dialog.encoding, "Unicode (UTF-8)")
        painter.wait(lambda: "Line 2 is not written in utf-8" in words_in(dialog))
        assert not dialog.findChild(QPushButton, "primary").isEnabled()
        painter.choose(dialog.encoding, "Cyrillic (Windows")
        painter.wait(lambda: dialog.columns.item(1, 0).text() == "5-я гв. ТА")
        painter.press("Import", dialog)

    import_sheet(painter, sheet(tmp_path, "Name,Side\n5-я гв. ТА,Red\n", "cp1251"), recode)
    assert [unit.name for unit in painter.document.scenario.units.values()] == ["5-я гв. ТА"]


def test_cancelling_or_a_bad_file_changes_nothing(painter, tmp_path):
    import_sheet(painter, sheet(tmp_path), lambda dialog: painter.press("Cancel", dialog))
    painter.name_file(sheet(tmp_path, ""))
    painter.answer("OK", "It is empty")
    painter.menu("File", "Import a sheet")
    assert painter.steps == []


def test_exported_forces_come_back_as_they_were(studio, tmp_path):
    scenario = battle()
    studio.open(scenario.copy())
    studio.answer("XLSX")
    studio.name_file(tmp_path / "forces")
    studio.menu("File", "Export a sheet")
    studio.open(blank(20, 16))
    import_sheet(studio, tmp_path / "forces.xlsx", lambda dialog: studio.press("Import", dialog))
    for table in "sides", "countries", "seats", "formations", "units", "equipment":
        assert studio.document.scenario.table(table) == scenario.table(table)


def test_a_dropped_counter_list_is_previewed_and_its_doubt_is_dismissed_in_problems(studio, tmp_path):
    def look(dialog):
        studio.tab(dialog.results, "What was read: 1 warning")
        assert "No template is known for “Zeppelin”" in dialog.account.topLevelItem(0).text(0)
        studio.press("Import", dialog)

    studio.open(blank(ruleset="operational"))
    studio.name_file(
        sheet(tmp_path, "Side,Unit,Type,Size,Attack,Defense\nAxis,21,ARM,XX,12,7\nAllies,R1,Zeppelin,I,1,1\n")
    )
    studio.expect(look)
    studio.keys("Ctrl+O")
    panzers, airship = studio.document.scenario.units.values()
    assert (panzers.data["attack"][-1], panzers.data["size"]) == (12, "division")
    assert [problem.id for problem in studio.problems() if problem.table == "units"] == [airship.id]
    tree = studio.workspace.findChild(ProblemsPanel).problems
    (item,) = tree.findItems("Zeppelin", Qt.MatchFlag.MatchContains)
    tree.scrollToItem(item)
    studio.click(tree.viewport(), tree.visualRect(tree.indexFromItem(item, 2)).center())
    assert not [problem for problem in studio.problems() if problem.table == "units"]


def test_a_counter_list_under_other_rules_offers_those_that_can_use_its_figures(studio, tmp_path):
    studio.open(blank())
    studio.press("Forces")
    studio.name_file(sheet(tmp_path, "Side,Unit,Type,Size,Attack,Defense\nAxis,21,ARM,XX,12,7\n"))
    studio.answer("Use the operational rules", saying="The tactical rules cannot use their figures")
    studio.answer("Change, to 4 km a hex"), studio.answer("Import")
    studio.keys("Ctrl+O")
    (panzers,) = studio.document.scenario.units.values()
    assert (panzers.data["attack"][-1], studio.steps) == (12, ["Change the rules", "Import a sheet"])
    assert "Operational rules" in words_in(studio.window.statusBar())
    studio.keys("Ctrl+Z", "Ctrl+Z")
    assert (studio.document.scenario.ruleset, studio.workspace) == ("tactical", studio.forces)


def test_saving_does_not_call_a_scenario_unfinished_for_its_imports_doubts_alone(studio, tmp_path):
    scenario = battle()
    unit = next(iter(scenario.units.values()))
    scenario.units[unit.id] = unit.but(doubts=["Its size was a guess."])
    studio.open(scenario)
    studio.name_file(tmp_path / "a"), studio.keys("Ctrl+S")
    assert studio.window.hint.text() == "Saved a.scenario.json. Problems has 1 thing to check from its import."


def test_forces_go_out_to_orbat_mapper_and_come_back(studio, tmp_path):
    studio.open(scenario := battle(ruleset="operational"))
    units = len(scenario.units)
    studio.answer("For ORBAT Mapper"), studio.name_file(tmp_path / "out.json")
    studio.menu("File", "Export a sheet")
    import_sheet(studio, tmp_path / "out.json", lambda dialog: studio.press("Import", dialog))
    assert len(studio.document.scenario.units) == 2 * units
