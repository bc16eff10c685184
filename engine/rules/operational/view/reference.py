"""The reports that stay the same all through a game: the rules' tables, and the help."""

from engine.model.words import titled
from engine.play.views import Line, Report
from engine.rules.operational.schema.results import LAST_COLUMN, RESISTANCES, odds_name
from engine.rules.operational.schema.settings import (
    MOVEMENT_TYPES,
    STANDARD_CROSSINGS,
    STANDARD_TERRAIN,
    Costs,
    Settings,
)
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.view.inspection import cost_text

_HELP = {
    "Move": "Click a unit, then a lit hex. Tick others of its stack to take them along.",
    "Attack": "Select a unit next to the enemy, and click him. Add units, guns and assets in the combat panel.",
    "Odds": (
        "Attack from several hexes: the first two each give two columns. "
        "Never attack across a river if you can help it."
    ),
    "Action": "A unit has one a turn: to attack, entrench, take a step, extend its move, board or work on a bridge.",
    "Supply": "A unit out of supply gets no regular OPs and uses up its bullets. Keep trucks close behind, on roads.",
    "Counters": "Attack-defence, with a mark for each step. Artillery shows its shifts and range.",
    "Bars": "Green: ready. Yellow: action spent. Grey and orange: the same, out of supply. Red: isolated.",
}
HELP = Report("Help", ("", ""), tuple(map(Line, _HELP.items())))


def _dry_and_mud_costs(costs: Costs) -> list[str]:
    return [
        f"{cost_text(costs, movement_type, mud=False)}/{cost_text(costs, movement_type, mud=True)}"
        for movement_type in MOVEMENT_TYPES
    ]


def terrain_table(state: OperationalState) -> Report:
    settings = state.settings
    custom_types = state.scenario.board.terrain_types
    lines = []
    for id, effect in (STANDARD_TERRAIN | settings.terrain).items():
        cells = (
            custom_types[id].title if id in custom_types else titled(id),
            *_dry_and_mud_costs(effect),
            str(effect.enemy_hex),
            f"{effect.light_residue}, {effect.heavy_residue}",
            f"{effect.anti_shock}/{effect.anti_shock_bad}",
            titled(effect.table),
            str(effect.two_dice),
        )
        lines.append(Line(cells))
    for id, crossing in (STANDARD_CROSSINGS | settings.crossings).items():
        lines.append(Line((titled(id), *_dry_and_mud_costs(crossing))))
    headings = "OPs, good/mud", *map(titled, MOVEMENT_TYPES), "Enemy hex", "Residue", "Anti-shock", "Table", "Two dice"
    return Report("Terrain", headings, tuple(lines))


def results_tables(settings: Settings) -> Report:
    lines = []
    for name in RESISTANCES:
        table = settings.table(name)
        title = titled(name)
        if table.overrun:
            title += f", overrun at {table.overrun}:1"
        rows = tuple(Line((f"Roll of {roll}", *row)) for roll, row in enumerate(table.cells, start=1))
        lines.append(Line((title,), rows))
    return Report("Results tables", ("", *map(odds_name, range(LAST_COLUMN + 1))), tuple(lines))
