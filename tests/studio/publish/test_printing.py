import re

import numpy as np
import pypdfium2
import pytest

import engine
from engine.formats import files
from engine.grid.hexes import Grid
from engine.model.limits import BadInput
from engine.model.wording import arrival_in_words
from studio.publish.printing.booklet import Booklet
from studio.publish.printing.map_sheets import tiling_for
from studio.publish.printing.pages import PrintOptions
from studio.publish.printing.roster import rosters
from tests.support.makers import AWKWARD_NAMES, LAYOUTS, awkward, blank, every_hex

pytestmark = pytest.mark.usefixtures("qapp")
POINTS_A_MM = 72 / 25.4


def printed(tmp_path, scenario, only="", **options):
    """The pages whose titles start with some words."""
    booklet = Booklet(scenario, PrintOptions(**options))
    booklet.pages = [page for page in booklet.pages if page.title.startswith(only)]
    booklet.save(tmp_path / "a.pdf")
    return list(pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes()))


def words(pages):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def texts(page):
    return page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT], textpage=page.get_textpage())


def grey(page, dots_a_mm):
    return np.asarray(page.render(scale=dots_a_mm / POINTS_A_MM).to_pil().convert("L"), float)


def lines_across(profile):
    """The middle of each dark line."""
    dark = np.flatnonzero(profile < np.median(profile) - 25)
    return np.array([run.mean() for run in np.split(dark, np.flatnonzero(np.diff(dark) > 3) + 1)])


@pytest.mark.parametrize(
    ("orientation", "options"),
    [
        ("flat", {"hex_mm": 16, "paper": "A4"}),
        ("pointy", {"hex_mm": 25.4, "paper": "Letter"}),
        ("pointy", {"hex_mm": 19, "one_sheet": True}),
    ],
)
def test_a_hex_on_the_rendered_page_has_its_true_size(tmp_path, orientation, options):
    scenario = blank(9, 8, (orientation, "odd"))
    scenario.board.layers["ground"][:] = scenario.board.legend("ground").index("sea")
    size, picture = options["hex_mm"] * 10, grey(printed(tmp_path, scenario, "Map", **options)[0], 10)
    picture = (picture if orientation == "flat" else picture.T)[100:, 100:]

    def spacing(line):
        middle = round(size * (0.5774 + 0.866 * line + 0.2))
        return lines_across(picture[round(size * 0.7) : round(size * 6.3), middle - 2 : middle + 3].max(axis=1))

    found = spacing(0)
    assert (len(found), np.diff(found).mean()) == (6, pytest.approx(size, rel=0.01))
    assert spacing(4) == pytest.approx(found, abs=2), "the lines of hexes are the right distance apart"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_hex_is_on_some_page(tmp_path, layout):
    scenario, seen = blank(15, 13, layout), set()
    pages = printed(tmp_path, scenario, "Map", hex_mm=22, paper="Letter")
    for page in pages:
        (width, height), text = np.array(page.get_size()) / POINTS_A_MM, page.get_textpage()
        assert sorted((width, height)) == pytest.approx((215.9, 279.4), abs=0.3)
        for found in re.finditer(r"\d{4}", text.get_text_range()):
            boxes = np.array([text.get_charbox(place) for place in range(*found.span())]).reshape(-1, 2) / POINTS_A_MM
            seen |= {found[0]} if ((boxes > (10, 17)) & (boxes < (width - 10, height - 10))).all() else set()
    assert (len(pages), seen) == (4, {scenario.board.number(at) for at in every_hex(scenario.board.grid)})


def test_neighbouring_sheets_overlap_and_have_marks_to_join_them_by(tmp_path):
    scenario = awkward()
    left, right = (grey(page, 5) for page in printed(tmp_path, scenario, "Map sheet 1-", overlap=20, hex_mm=16)[:2])
    edge = left.shape[1] - 50
    misfit = [np.abs(left[60:600, edge - 90 : edge - 10] - right[60:600, x : x + 80]).mean() for x in range(52, 69)]
    assert 52 + np.argmin(misfit) == pytest.approx(60, abs=1)
    assert lines_across(left[31, :]) == pytest.approx([50, edge - 100, edge], abs=2)


@pytest.mark.parametrize("options", [{}, {"one_sheet": True}])
def test_a_map_too_large_to_print_is_refused_with_the_size_that_fits(options):
    with pytest.raises(BadInput, match=r"largest hex size that fits is \d+ mm") as refusal:
        tiling_for(Grid(200, 200), PrintOptions(hex_mm=30, **options))
    size = int(re.findall(r"\d+", str(refusal.value))[-1])
    assert tiling_for(Grid(200, 200), PrintOptions(hex_mm=size, **options)).extent[1] == pytest.approx(200.5 * size)
    with pytest.raises(BadInput):
        tiling_for(Grid(200, 200), PrintOptions(hex_mm=size + 1, **options))


@pytest.mark.parametrize(
    ("name", "chart"),
    [
        ("sorelle-crossing", "Fire of Panther G"),
        ("maren-war", "+0 60 50 40 30 40"),
        ("aller-crossing", "Results tables: Bocage"),
        ("ister-line", "Ground fire 5 7 10 13 20 30 40 60 80"),
    ],
)
def test_the_pages_hold_all_that_the_table_needs(tmp_path, name, chart):
    scenario = engine.load(f"example:{name}")
    before, booklet = files.to_bytes(scenario), Booklet(scenario, PrintOptions())
    booklet.pages = [page for page in booklet.pages if not page.title.startswith("Map")]
    titles = [page.title for page in booklet.pages]
    booklet.save(tmp_path / "a.pdf")
    pages = list(pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes()))

    def part(title):
        return words(page for page, its in zip(pages, titles, strict=False) if its == title)

    for side in scenario.sides.values():
        text = part(f"{side.title} only")
        assert " ".join(side.briefing.split()[:8]) in text
        for unit in scenario.units_of_side(side.id):
            placed = scenario.board.number(unit.at) if unit.at else "Off the map"
            start = arrival_in_words(scenario, unit.formation, "Turn") or placed
            assert f"{unit.title} {start}" in text
        for formation in (one for one in scenario.formations_of_side(side.id) if one.arrival):
            assert f"{arrival_in_words(scenario, formation.id, 'Turn')}: {formation.title}" in text
    sheets = [page for page, title in zip(pages, titles, strict=False) if title.startswith("Counters")]
    printed_on = "".join(letter.extract().strip() for page in sheets for letter in texts(page))
    for unit, serial in (one for roster in rosters(scenario) for one in roster.numbered()):
        assert f"{serial}{scenario.board.number(unit.at) if unit in scenario.on_map() else ''}" in printed_on
    assert sum(len(roster.numbered()) for roster in rosters(scenario)) == len(scenario.units)
    assert ("Terrain" in part("Charts"), chart in part("Charts"), files.to_bytes(scenario)) == (True, True, before)


def test_the_charts_follow_the_scenarios_own_settings(tmp_path):
    scenario = engine.load("example:maren-war")
    scenario.settings["duels"]["hit"] = [71, 33]
    scenario.settings["terrain"]["woods"]["tank_spaces"] = 3
    text = words(printed(tmp_path, scenario, "Charts"))
    assert ("+0 71 33 33 33 40" in text, bool(re.search(r"Woods \w+ 3 ", text))) == (True, True)


def test_awkward_names_are_printed_as_they_are_and_every_page_has_the_credit(tmp_path):
    pages = printed(tmp_path, awkward(), hex_mm=8)
    assert all(name in words(pages[:1]) and name in words(pages[1:5]) for name in AWKWARD_NAMES)
    assert all("© OpenStreetMap contributors" in words([page]) for page in pages)


def test_an_unfinished_scenario_prints(tmp_path):
    scenario = awkward()
    first, second = list(scenario.formations.values())[:2]
    scenario.formations |= {first.id: first.but(parent=second.id), second.id: second.but(parent=first.id)}
    scenario.settings = {"terrain": 7, "movement": {"firm": "x"}}
    assert all(name in words(printed(tmp_path, scenario, hex_mm=8)) for name in AWKWARD_NAMES[:1])
