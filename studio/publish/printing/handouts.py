"""The pages of words and tables: the cover, each side's orders, the turn track and the charts."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from engine.grid import plane
from engine.model.calendar import date_in_words, light_of
from engine.model.charts import Chart, tabulated, worded
from engine.model.fields import describe
from engine.model.records import Formation, Ruled, Side, Unit
from engine.model.scenario import Scenario
from engine.model.terrain import COVERS, GROUNDS, works_bit
from engine.model.wording import arrival_in_words, name_of, special_rules
from engine.model.words import counted, distance, titled
from engine.play.ruleset import Ruleset
from engine.play.victory.briefing import (
    changing_values,
    draw_terms,
    exit_zones,
    own_rules,
    secret_sheet,
    ungraded_goals,
    victory_terms,
)
from engine.play.views import Facts, Flag
from engine.templates.tilesets import find_tilesets
from studio.publish.drawing import SMOOTH, MapDrawing, MapOptions, legend, zoom_within
from studio.publish.printing.map_sheets import Tiling, sheet_name
from studio.publish.printing.pages import PAPERS, Page, PrintOptions, write
from studio.publish.printing.roster import Roster
from studio.publish.printing.typesetting import PIXELS_PER_MM, text_room, typeset
from studio.render.ink import blend, pen
from studio.render.side_colours import SideColours
from studio.render.swatches import swatch

if TYPE_CHECKING:
    from jinja2 import Template

_MAP_PIXELS = 1700
_MAP_HEIGHT = 400
_SHRUNK_MAP = 0.66
_MOST_PAGES_SHRUNK = 5
"""A small map is shrunk to that share if this saves a page, which is tried for no more than so many pages."""
_SWATCH_PIXELS = 144
_MOST_LOSS_BOXES = 8
_LONGEST_SHORT_VALUE = 11
_SMALLEST_TURN_BOX_MM = 16
_MOST_TURNS_PER_ROW = 6
_INDEX_INK = "#4a4640"


def _has_short_value(row: tuple[str, str]) -> bool:
    """Whether a name and its value are short enough to share a line of a table with others."""
    _, value = row
    return len(value) <= _LONGEST_SHORT_VALUE


@cache
def _template() -> "Template":
    from jinja2 import Environment  # It is slow to import.

    jinja = Environment(autoescape=True, trim_blocks=True)
    jinja.tests["short"] = _has_short_value
    return jinja.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


def _listed(facts: Facts) -> str:
    return "; ".join(f"{name}: {text}" for name, text in facts)


class Handouts:
    """Makes the pages of words and tables from one template, which also calls on its attributes and methods."""

    def __init__(self, scenario: Scenario, ruleset: Ruleset, options: PrintOptions, tiling: Tiling) -> None:
        self.scenario = scenario
        self.ruleset = ruleset
        self.options = options
        self.tiling = tiling
        self.board = scenario.board
        self.staff = ruleset.staff(scenario)
        self.side_colours = SideColours(scenario)
        self.legend = legend(self.board)
        tileset = find_tilesets().of(self.board)
        self._swatch_names = {entry: f"key{index}" for index, entry in enumerate(self.legend)}
        self._swatches: dict[str, Callable[[], QImage]] = {
            name: partial(swatch, self.board, tileset, entry, _SWATCH_PIXELS)
            for entry, name in self._swatch_names.items()
        }
        self._text_width = text_room(PAPERS[options.paper]).width() * PIXELS_PER_MM
        width, height = plane.extent(self.board.grid)
        scale = min((self._text_width - 4) / width, _MAP_HEIGHT / height)
        self._map_size = (max(int(width * scale), 1), max(int(height * scale), 1))

    def _typeset(self, title: str, part: str, draw_map: Callable[[], QImage] | None, /, **values: object) -> list[Page]:
        """The pages for one part of the template, given its values. Any map is shrunk, if that saves a page."""
        pictures = dict(self._swatches)
        if draw_map:
            pictures["map"] = draw_map

        def pages(map_share: float) -> list[Page]:
            markup = _template().render(
                handouts=self,
                scenario=self.scenario,
                part=part,
                map_size=[max(int(side * map_share), 1) for side in self._map_size],
                swatches=self._swatch_names,
                **values,
            )
            return typeset(title, markup, PAPERS[self.options.paper], pictures)

        full_size = pages(1)
        if draw_map and 1 < len(full_size) <= _MOST_PAGES_SHRUNK:
            return min(full_size, pages(_SHRUNK_MAP), key=len)
        return full_size

    def _small_map(self, scenario: Scenario, units: bool) -> QImage:
        showing = MapOptions(units=units, hidden_units=units, numbers=False)
        return MapDrawing(scenario, showing, zoom_within(self.board, _MAP_PIXELS)).image()

    def _index_map(self) -> QImage:
        """A small map with no units, and the outline and name of every sheet if there are several."""
        image = self._small_map(self.scenario, units=False)
        tiling = self.tiling
        if tiling.sheet_count == 1:
            return image
        width_mm, height_mm = tiling.extent
        width_on_page, _ = self._map_size
        size = 11 * width_mm / width_on_page
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(image.width() / width_mm, image.height() / height_mm)
            for column, row in tiling.sheets:
                window = tiling.window(column, row)
                painter.setPen(pen(_INDEX_INK, size / 14))
                painter.drawPolyline([window.bottomLeft(), window.topLeft(), window.topRight()])
                painter.fillRect(QRectF(window.left(), window.top(), size * 2.3, size * 1.3), QColor(_INDEX_INK))
                baseline = (window.left() + size * 1.15, window.top() + size)
                write(painter, sheet_name(column, row), baseline, size, anchor=0.5, colour="#ffffff", bold=True)
        return image

    def _objective_row(self, flag: Flag) -> list[str]:
        name = name_of(self.scenario, "objectives", flag.id)
        holder = name_of(self.scenario, "sides", flag.holder) if flag.holder else "Nobody"
        return [name, self.board.number(flag.at), f"{flag.value:,}", holder, "Yes" if flag.exit else "–"]

    def cover(self) -> list[Page]:
        """The pages that both players read first: the briefing, how to win, the objectives and the special rules."""
        scenario = self.scenario
        facts = [
            f"{self.ruleset.id.capitalize()} rules",
            date_in_words(scenario, self.ruleset.schema, 1),
            counted(self.staff.length(), self.ruleset.turn_name.lower()),
            f"{distance(self.board.survey.hex_metres)} a hex",
        ]
        if scenario.about.first:
            facts.append(f"{name_of(scenario, 'sides', scenario.about.first)} moves first")
        charts = []
        if objectives := [self._objective_row(flag) for flag in self.staff.flags()]:
            charts.append(Chart("Objectives", ["", "Hex", "Points", "First held by", "Exit"], objectives))
        charts += tabulated(scenario, "Conditions", describe(self.ruleset.schema.environment), scenario.environment)
        return self._typeset(
            "The scenario",
            "cover",
            self._index_map,
            facts=facts,
            victories=[(side.title, victory_terms(self.staff, id, "")) for id, side in scenario.sides.items()],
            victory_notes=[
                *draw_terms(scenario, ""),
                *ungraded_goals(scenario),
                *exit_zones(scenario, ""),
                *changing_values(self.staff),
            ],
            charts=charts,
            rules=special_rules(scenario, None),
        )

    def _simple_fields(self, formation: Formation) -> str:
        """Those of a formation's fields in the ruleset that hold one value, and are set."""
        facts = []
        for field in describe(self.ruleset.schema.model("formations")).fields:
            value = formation.data.get(field.name, field.default)
            if value and not field.item and not field.fields:
                facts.append((field.title, worded(self.scenario, field, value)))
        return _listed(facts)

    def formation_notes(self, formation: Formation) -> list[str]:
        """What is said beside a formation's name."""
        notes = []
        if len(self.scenario.countries) > 2:  # Otherwise its side says which country it is.
            notes.append(name_of(self.scenario, "countries", formation.country))
        notes.append(self._simple_fields(formation))
        if zone := self.board.zones.get(formation.setup_zone or ""):
            numbers = ", ".join(self.board.number(at) for at in sorted(zone.hexes))
            notes.append(f"Sets up in {zone.title}: {numbers}")
        return [note for note in notes if note]

    def starting_place(self, unit: Unit) -> str:
        """When and where a unit arrives, or where it sets up."""
        if arrival := arrival_in_words(self.scenario, unit.formation, self.ruleset.turn_name):
            return arrival
        if not unit.at:
            return "Off the map"
        place = self.board.number(unit.at)
        if self.ruleset.schema.facing:
            place += f" facing {self.board.grid.compass[unit.facing % 6]}"
        return place

    def figures(self, unit: Unit) -> str:
        return _listed(self.staff.report(unit))

    def loss_boxes(self, unit: Unit) -> str:
        """Boxes in which to tick off a unit's losses, or its strength if there would be too many."""
        strength = self.staff.face(unit).strength
        return "☐" * strength if strength <= _MOST_LOSS_BOXES else str(strength)

    def _as_known_to(self, roster: Roster) -> Scenario:
        """The scenario with one roster's forces alone, and its hidden mines on the map.

        The objectives keep the values that all the forces give them.
        """
        scenario = self.scenario
        formation_ids = {section.formation.id for section in roster.sections}
        objectives = {}
        for flag in self.staff.flags():
            if objective := scenario.objectives.get(flag.id):
                objectives[flag.id] = objective.but(value=flag.value, owner=flag.holder, neutral=not flag.holder)
        board = self.board.copy()
        minefields = [at for at in roster.side.minefields if at in board.grid] if roster.side else []
        board.flat("works")[board.grid.cells(minefields)] |= works_bit("mines")
        return replace(
            scenario,
            board=board,
            units={unit.id: unit for unit, _ in roster.numbered()},
            formations={id: formation for id, formation in scenario.formations.items() if id in formation_ids},
            objectives=objectives,
        )

    def _owner_charts(self, table: str, owner: Ruled) -> Iterator[Chart]:
        """The ruleset's data on a side or a country, with the owner's name in every title."""
        for chart in tabulated(self.scenario, owner.title, describe(self.ruleset.schema.model(table)), owner.data):
            if chart.title == owner.title:
                yield chart
            else:
                yield chart._replace(title=f"{owner.title}: {chart.title.lower()}")

    def _side_charts(self, side: Side | None) -> Iterator[Chart]:
        """The charts for a side, or for the neutrals: its own, its countries', and a list of their sites."""
        side_id = side.id if side else None
        owners = {side_id}
        if side:
            yield from self._owner_charts("sides", side)
        for country in self.scenario.countries.values():
            if country.side == side_id:
                owners.add(country.id)
                yield from self._owner_charts("countries", country)
        hexes_by_kind = defaultdict[str, list[str]](list)
        for site in self.staff.sites():
            if site.owner in owners:
                hexes_by_kind[site.kind].append(self.board.number(site.at))
        if hexes_by_kind:
            yield Chart("On the map", (), [(kind, ", ".join(hexes)) for kind, hexes in hexes_by_kind.items()])

    def _arrivals(self, side: str | None) -> list[tuple[str, str]]:
        """A side's reinforcements by turn: when and where each arrives, and its title."""
        scenario = self.scenario
        turns = {}
        for id, formation in scenario.formations.items():
            if formation.arrival and scenario.side_of(formation) == side:
                turns[id] = formation.arrival.turn or math.inf
        arrivals = []
        for id in sorted(turns, key=turns.__getitem__):
            formation = scenario.formations[id]
            turn = formation.arrival.turn if formation.arrival else None
            date = date_in_words(scenario, self.ruleset.schema, turn) if turn else ""
            title = f"{formation.title} ({date})" if date else formation.title
            arrivals.append((arrival_in_words(scenario, id, self.ruleset.turn_name), title))
        return arrivals

    def orders(self, roster: Roster) -> list[Page]:
        """The pages for one side's eyes alone: its briefing, its set-up and its order of battle."""
        side = roster.side
        side_id = side.id if side else None
        colour = self.side_colours.side(side_id)
        return self._typeset(
            roster.page_title,
            "orders",
            partial(self._small_map, self._as_known_to(roster), units=True),
            title=side.title if side else "Neutrals",
            roster=roster,
            charts=list(self._side_charts(side)),
            rules=own_rules(self.scenario, self.ruleset.schema, side_id) if side_id else [],
            secret_goals=secret_sheet(self.scenario, side_id) if side_id else [],
            arrivals=self._arrivals(side_id),
            tint=blend(colour, "#ffffff", 0.45).name(),
            pale=blend(colour, "#ffffff", 0.8).name(),
        )

    def date_of(self, turn: int) -> str:
        """What a box of the turn track says of its date and, unless that is daylight, its light."""
        date = date_in_words(self.scenario, self.ruleset.schema, turn, year=False)
        light = light_of(self.scenario, self.ruleset.schema, turn)
        return f"{date}, {light}" if light in ("twilight", "night") else date

    def track(self) -> list[Page]:
        """The turn track. Reinforcements are not on it, since both players read it."""
        turns = range(1, self.staff.length() + self.scenario.about.overtime + 1)
        box = max(self.options.hex_mm, _SMALLEST_TURN_BOX_MM) * PIXELS_PER_MM
        across = min(int(self._text_width // box), _MOST_TURNS_PER_ROW)
        return self._typeset(f"{self.ruleset.turn_name} track", "track", None, turns=turns, box=box, across=across)

    def _is_about_terrain(self, chart: Chart) -> bool:
        return any(key in self.legend for key in chart.keys)

    def _for_this_map(self, chart: Chart) -> Chart:
        """A chart without its rows for ground and cover that the map does not have."""
        if not self._is_about_terrain(chart):
            return chart
        absent = {*GROUNDS, *COVERS, *self.board.terrain_types} - self.legend.keys()
        kept = [index for index, key in enumerate(chart.keys) if key not in absent]
        return chart._replace(rows=[chart.rows[index] for index in kept], keys=[chart.keys[index] for index in kept])

    def _list_charts(self) -> Iterator[Chart]:
        """A chart for each of the ruleset's lists, such as its equipment, that has figures to show."""
        for name in self.ruleset.schema.lists:
            rows = []
            for id, entry in self.scenario.table(name).items():
                if facts := self.staff.entry_report(name, id):
                    rows.append((entry.title, _listed(facts)))
            if rows:
                yield Chart(titled(name), ["Type", "Figures"], rows)

    def charts(self) -> list[Page]:
        """The rules' tables, with those about terrain first, and then their single figures."""
        scenario = self.scenario
        spec = describe(self.ruleset.schema.settings)
        settings = [self._for_this_map(chart) for chart in tabulated(scenario, "General", spec, scenario.settings)]
        tables = [chart for chart in settings if chart.headings]
        figures = [chart for chart in settings if not chart.headings]
        tables.sort(key=lambda chart: not self._is_about_terrain(chart))
        charts = [*tables, *self.staff.charts(), *self._list_charts()]
        return self._typeset("Charts", "charts", None, charts=charts, figures=figures)
