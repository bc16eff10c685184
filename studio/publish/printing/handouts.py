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
from engine.model.charts import Chart, tabulated, worded
from engine.model.fields import describe
from engine.model.records import Ruled, Unit
from engine.model.scenario import Scenario
from engine.model.terrain import COVERS, GROUNDS
from engine.model.wording import arrival_in_words, name_of, special_rules
from engine.model.words import counted, distance, titled
from engine.play.ruleset import Ruleset
from engine.templates.tilesets import find_tilesets
from studio.publish.drawing import SMOOTH, MapDrawing, Showing, legend, zoom_within
from studio.publish.printing.map_sheets import Tiling, sheet_name
from studio.publish.printing.pages import PAPERS, Page, PrintOptions, write
from studio.publish.printing.roster import Command, Roster
from studio.publish.printing.typesetting import PIXELS_A_MM, text_room, typeset
from studio.render.ink import blend, pen
from studio.render.side_colours import SideColours
from studio.render.swatches import swatch

if TYPE_CHECKING:
    from jinja2 import Template

_MAP_PIXELS = 1700
_MAP_HEIGHT = 400
_MOST_BOXES = 8


@cache
def _template() -> "Template":
    from jinja2 import Environment

    jinja = Environment(autoescape=True, trim_blocks=True)
    jinja.tests["short"] = lambda pair: len(pair[1]) < 12
    return jinja.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


class Handouts:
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
        self._places = {entry: f"key{place}" for place, entry in enumerate(self.legend)}
        self._pictures: dict[str, Callable[[], QImage]] = {
            name: partial(swatch, self.board, tileset, entry, 144) for entry, name in self._places.items()
        }
        width, height = plane.extent(self.board.grid)
        fit = min((text_room(PAPERS[options.paper]).width() * PIXELS_A_MM - 4) / width, _MAP_HEIGHT / height)
        self.map_size = max(int(width * fit), 1), max(int(height * fit), 1)

    def _set(self, title: str, part: str, picture: Callable[[], QImage] = QImage, /, **facts: object) -> list[Page]:
        """Any map is shrunk, if that saves a page."""

        def pages(share: float) -> list[Page]:
            given = facts | {"map_size": [int(side * share) or 1 for side in self.map_size], "swatches": self._places}
            markup = _template().render(book=self, scenario=self.scenario, part=part, **given)
            return typeset(title, markup, PAPERS[self.options.paper], self._pictures | {"map": picture})

        full = pages(1)
        return min(full, pages(0.66), key=len) if picture is not QImage and 1 < len(full) < 6 else full

    def _small_map(self, scenario: Scenario, units: bool) -> QImage:
        showing = Showing(units=units, numbers=False)
        return MapDrawing(scenario, showing, zoom_within(self.board, _MAP_PIXELS)).image()

    def _index_map(self) -> QImage:
        """With the outline of every sheet."""
        image = self._small_map(self.scenario, False)
        tiling = self.tiling
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            size = 11 * tiling.extent[0] / self.map_size[0]
            painter.scale(image.width() / tiling.extent[0], image.height() / tiling.extent[1])
            for place in range(tiling.columns * tiling.rows) if tiling.columns * tiling.rows > 1 else ():
                column, row = place % tiling.columns, place // tiling.columns
                window = tiling.window(column, row)
                painter.setPen(pen("#4a4640", size / 14))
                painter.drawPolyline([window.bottomLeft(), window.topLeft(), window.topRight()])
                painter.fillRect(QRectF(window.left(), window.top(), size * 2.3, size * 1.3), QColor("#4a4640"))
                spot = window.left() + size * 1.15, window.top() + size
                write(painter, sheet_name(column, row), spot, size, 0.5, colour="#ffffff", bold=True)
        return image

    def cover(self) -> list[Page]:
        scenario = self.scenario
        survey = self.board.survey
        flags = self.staff.flags()
        length = counted(self.staff.length(), self.ruleset.turn_name.lower())
        facts = [f"{self.ruleset.id.capitalize()} rules", length, f"{distance(survey.hex_metres)} a hex"]
        objectives = [
            [name_of(scenario, "objectives", flag.id), self.board.number(flag.at), f"{flag.value:,}"]
            + [name_of(scenario, "sides", flag.holder) if flag.holder else "Nobody", "Yes" if flag.exit else "–"]
            for flag in flags
        ]
        charts = [Chart("Objectives", ["", "Hex", "Points", "First held by", "Exit"], objectives)] if flags else []
        charts += tabulated(scenario, "Conditions", describe(self.ruleset.schema.environment), scenario.environment)
        rules = special_rules(scenario, None)
        return self._set("The scenario", "cover", self._index_map, facts=facts, charts=charts, rules=rules)

    def _details(self, table: str, record: Ruled) -> str:
        fields = describe(self.ruleset.schema.model(table)).fields
        values = (
            (spec, record.data.get(spec.name, spec.default)) for spec in fields if not spec.item and not spec.fields
        )
        return "; ".join(f"{spec.title}: {worded(self.scenario, spec, value)}" for spec, value in values if value)

    def heading(self, command: Command) -> list[str]:
        """What is said beside a formation's name."""
        formation = command.formation
        zone = self.board.zones.get(command.formation.setup_zone or "")
        where = f"Sets up in {zone.title}: {', '.join(map(self.board.number, sorted(zone.hexes)))}" if zone else ""
        country = name_of(self.scenario, "countries", formation.country) * (len(self.scenario.countries) > 2)
        return list(filter(None, [country, self._details("formations", formation), where]))

    def start(self, unit: Unit) -> str:
        if late := arrival_in_words(self.scenario, unit.formation, self.ruleset.turn_name):
            return late
        facing = f" facing {self.board.grid.compass[unit.facing % 6]}" * self.ruleset.schema.facing
        return f"{self.board.number(unit.at)}{facing}" if unit.at else "Off the map"

    def figures(self, unit: Unit) -> str:
        return "; ".join(f"{name}: {text}" for name, text in self.staff.report(unit))

    def steps(self, unit: Unit) -> str:
        """Boxes in which to tick off losses."""
        strength = self.staff.face(unit).strength
        return "☐" * strength if strength <= _MOST_BOXES else str(strength)

    def orders(self, roster: Roster) -> list[Page]:
        scenario = self.scenario
        schema = self.ruleset.schema
        side = roster.side
        id = side.id if side else None
        ids = {command.formation.id for command in roster.commands}
        own = replace(
            scenario,
            units={unit.id: unit for unit, _ in roster.numbered()},
            formations={key: formation for key, formation in scenario.formations.items() if key in ids},
            objectives={
                flag.id: scenario.objectives[flag.id].but(value=flag.value, owner=flag.holder, neutral=not flag.holder)
                for flag in self.staff.flags()
                if flag.id in scenario.objectives
            },
        )
        countries = [country for country in scenario.countries.values() if country.side == id]
        charts = [
            chart if chart.title == owner.title else chart._replace(title=f"{owner.title}: {chart.title.lower()}")
            for table, owners in (("sides", [side] if side else []), ("countries", countries))
            for owner in owners
            for chart in tabulated(scenario, owner.title, describe(schema.model(table)), owner.data)
        ]
        sites = defaultdict[str, list[str]](list)
        for site in (one for one in self.staff.sites() if one.owner in (id, *(country.id for country in countries))):
            sites[site.kind].append(self.board.number(site.at))
        charts += [Chart("On the map", (), [(kind, ", ".join(at)) for kind, at in sites.items()])] if sites else []
        title = side.title if side else "Neutrals"
        colour = self.side_colours.side(id)
        tints = {"tint": blend(colour, "#ffffff", 0.45).name(), "pale": blend(colour, "#ffffff", 0.8).name()}
        picture = partial(self._small_map, own, True)
        rules = special_rules(scenario, id) if id else []
        facts = {"title": title, "roster": roster, "charts": charts, "rules": rules, "due": self._arrivals(id)}
        return self._set(roster.page_title, "orders", picture, **facts, **tints)

    def _arrivals(self, side: str | None) -> list[tuple[str, str]]:
        """A side's reinforcements in order, each with its turn and entry hex."""
        scenario = self.scenario
        late = [
            (formation.arrival.turn or math.inf, formation)
            for formation in scenario.formations.values()
            if formation.arrival and scenario.side_of(formation) == side
        ]
        return [
            (arrival_in_words(scenario, formation.id, self.ruleset.turn_name), formation.title)
            for _, formation in sorted(late, key=lambda pair: pair[0])
        ]

    def track(self) -> list[Page]:
        """Reinforcements are not on it, since both players read it."""
        scenario = self.scenario
        turns = range(1, self.staff.length() + scenario.about.overtime + 1)
        box = max(self.options.hex_mm, 16) * PIXELS_A_MM
        across = min(int(text_room(PAPERS[self.options.paper]).width() * PIXELS_A_MM // box), 6)
        return self._set(f"{self.ruleset.turn_name} track", "track", turns=turns, box=box, across=across)

    def _on_this_map(self, chart: Chart) -> Chart:
        """Without the rows for ground and cover that the map does not have."""
        absent = {*GROUNDS, *COVERS, *self.board.terrain_types} - self.legend.keys()
        if not any(key in self.legend for key in chart.keys):
            return chart
        kept = [place for place, key in enumerate(chart.keys) if key not in absent]
        return chart._replace(rows=[chart.rows[place] for place in kept], keys=[chart.keys[place] for place in kept])

    def _lists(self) -> Iterator[Chart]:
        for name in self.ruleset.schema.lists:
            reports = ((one.title, self.staff.entry_report(name, id)) for id, one in self.scenario.table(name).items())
            rows = [(title, "; ".join(f"{key}: {text}" for key, text in facts)) for title, facts in reports if facts]
            yield from [Chart(titled(name), ["Type", "Figures"], rows)] if rows else []

    def charts(self) -> list[Page]:
        settings = describe(self.ruleset.schema.settings)
        found = list(map(self._on_this_map, tabulated(self.scenario, "General", settings, self.scenario.settings)))
        tables = sorted(
            (chart for chart in found if chart.headings), key=lambda chart: self.legend.keys().isdisjoint(chart.keys)
        )
        charts = [*tables, *self.staff.charts(), *self._lists()]
        return self._set("Charts", "charts", charts=charts, figures=[chart for chart in found if not chart.headings])
