"""The status display and the reports."""

from collections.abc import Iterator

from engine.model.fields import describe
from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.operational.mechanics import arrivals, victory, weather
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.schema.results import LAST_COLUMN, RESISTANCES, odds_name
from engine.rules.operational.schema.schedules import Allotment, on_turn
from engine.rules.operational.schema.settings import GOINGS, STANDARD_CROSSINGS, STANDARD_TERRAIN, Costs
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import unit_text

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


def _verdict(state: OperationalState, points: list[int]) -> str:
    winner, level = victory.verdict(state, points)
    return f"{level} for {state.scenario.sides[winner].title}" if winner else level


def _ground(mud: bool) -> str:
    return "mud" if mud else "good ground"


def _next_ground(state: OperationalState) -> str:
    if state.settings.random_weather:
        return f"{weather.chance_of_change(state)}% chance of {_ground(not state.now.mud)}"
    return _ground(on_turn(state.calendar.days, state.turn + 1).ground == "bad")


def status(intel: Intelligence) -> Facts:
    state = intel.state
    now = intel.state.now
    day = on_turn(state.calendar.days, state.turn)
    own = [id for id in state.countries[intel.side] if intel.is_friend(intel.side)]
    scheduled = state.turn <= len(state.calendar.days)
    facts = [
        ("Date", ", ".join(filter(None, (day.date, day.time))) * scheduled),
        ("To move", state.scenario.sides[state.sides[now.side]].title * (not state.ending)),
        ("Weather", f"{titled(now.weather)}, {_ground(now.mud)}" + ", no flying" * (not state.good_air)),
        ("Next turn", f"{titled(now.coming)}, {_next_ground(state)}" * (state.turn < state.last_turn)),
        (
            "Supply",
            ", ".join(
                f"{state.scenario.countries[id].title} " * bool(own[1:]) + f"{state.allotment(id).supply}%"
                for id in own
            ),
        ),
        ("As it stands", _verdict(state, victory.projected(state)) * (not state.ending)),
        ("Note", day.note * scheduled),
    ]
    return [fact for fact in facts if fact[1]]


def _standing(intel: Intelligence, regiment: Regiment) -> str:
    """Of a hidden enemy, a seat knows only when the scenario says that he is due, and whether he is destroyed."""
    state = intel.state
    in_the_open = intel.is_friend(regiment.side) or not state.armies[regiment.side].hidden
    if in_the_open or intel.knows(regiment) or regiment.state == "lost":
        return unit_text.standing(state, regiment)
    late = state.scenario.arriving_with(regiment.formation)
    due = late.arrival.turn if late and late.arrival else None
    return f"Due on turn {due}" if due and due > state.turn else "Not in sight"


def _forces(intel: Intelligence, side: int) -> Iterator[Line]:
    state = intel.state
    scenario = intel.state.scenario
    for formation in scenario.formations_of_side(state.sides[side]):
        lines = [
            Line(
                (
                    scenario.units[regiment.id].title,
                    _standing(intel, regiment),
                    f"{regiment.steps} of {regiment.full_steps}" * intel.knows(regiment),
                ),
                at=state.grid.hex(regiment.cell) if regiment.state == "lost" or intel.knows(regiment) else None,
            )
            for regiment in state.regiments.values()
            if regiment.formation == formation.id
        ]
        yield from [Line((formation.title, "", ""), tuple(lines))] * bool(lines)


def _victory(state: OperationalState) -> Report:
    now = victory.scores(state)
    final = victory.projected(state)
    sources = [victory.sources(state, side) for side in (0, 1)]
    lines: list[tuple[str, ...]] = [(name, str(sources[0][name]), str(sources[1][name]), "") for name in sources[0]]
    lines += [
        ("Score now", *map(str, now), _verdict(state, now)),
        ("At the end, if nothing changes", *map(str, final), _verdict(state, final)),
    ]
    lines += [
        (f"{name} needs", str(final[1] + lead), str(final[0] + lead), f"A lead of {lead}")
        for name, lead in victory.levels(state).items()
    ]
    return Report("Victory", ("", *(state.scenario.sides[id].title for id in state.sides), ""), tuple(map(Line, lines)))


def _forecast(intel: Intelligence) -> Report:
    """A row for each thing, and a column for each turn that may be seen."""
    state = intel.state
    now = intel.state.now
    ahead = 1 if state.settings.random_weather else state.settings.climate.forecast
    turns = range(state.turn, max(min(state.turn + ahead, state.last_turn), state.turn) + 1)
    days = [on_turn(state.calendar.days, turn) for turn in turns]
    skies = [now.weather, now.coming, *(day.weather for day in days[2:])][: len(turns)]
    grounds = [_ground(now.mud), _next_ground(state), *(_ground(day.ground == "bad") for day in days[2:])][: len(turns)]
    lines = [Line(("Weather", *map(titled, skies))), Line(("Ground", *map(str.capitalize, grounds)))]
    for country in (id for side in (0, 1) if intel.is_friend(side) for id in state.countries[side]):
        rows = [on_turn(state.powers[country].schedule, turn) for turn in turns]
        parts = (
            Line((spec.title, *(str(getattr(row, spec.name)) for row in rows))) for spec in describe(Allotment).fields
        )
        lines.append(Line((state.scenario.countries[country].title,), tuple(parts)))
    return Report("Forecast", ("Turn", *map(str, turns)), tuple(lines))


def _casualties(intel: Intelligence) -> Report:
    state = intel.state
    lines = []
    for side, country in [(one, id) for one in (0, 1) if intel.is_friend(one) for id in state.countries[one]]:
        units = [regiment for regiment in state.forces[side] if regiment.country == country]
        stocks = state.now.stocks[country]
        power = state.powers[country]
        timed = sum(len(regiment.countdowns) for regiment in units)
        points = state.now.alerts.get(country, 0)
        facts = {
            "Units destroyed": sum(
                regiment.country == country and regiment.state == "lost" for regiment in state.regiments.values()
            ),
            "Steps that need regular replacements": sum(regiment.full_steps - regiment.steps for regiment in units)
            - timed,
            "Steps that will return by themselves": timed,
            "Infantry replacements in the pool": stocks["infantry"],
            "Mechanised replacements in the pool": stocks["mechanised"],
            "Alert points": points,
            "Alert points to the next replacement": power.alert_step - points % power.alert_step,
            "Alert points to the next unit": power.alert_unit - points % power.alert_unit
            if arrivals.on_alert(state, country)
            else "None is left",
        }
        lines.append(
            Line(
                (state.scenario.countries[country].title, ""),
                tuple(Line((name, str(fact))) for name, fact in facts.items()),
            )
        )
    return Report("Losses and alerts", ("", ""), tuple(lines))


def _pairs(costs: Costs) -> list[str]:
    return [
        "/".join("x" if (cost := costs.cost(going, mud)) is None else str(cost) for mud in (False, True))
        for going in GOINGS
    ]


def _terrain(state: OperationalState) -> Report:
    settings = state.settings
    types = state.scenario.board.terrain_types
    lines = [
        (types[id].title if id in types else titled(id), *_pairs(row), str(row.enemy_hex),
         f"{row.light_residue}, {row.heavy_residue}", f"{row.anti_shock}/{row.anti_shock_bad}", titled(row.table),
         str(row.two_dice))
        for id, row in (STANDARD_TERRAIN | settings.terrain).items()
    ]  # fmt: skip
    lines += [(titled(id), *_pairs(row)) for id, row in (STANDARD_CROSSINGS | settings.crossings).items()]
    headings = "OPs, good/mud", *map(titled, GOINGS), "Enemy hex", "Residue", "Anti-shock", "Table", "Two dice"
    return Report("Terrain", headings, tuple(map(Line, lines)))


def _tables(state: OperationalState) -> Report:
    lines = []
    for name in RESISTANCES:
        table = state.settings.table(name)
        rows = tuple(Line((f"Roll of {roll}", *row)) for roll, row in enumerate(table.cells, start=1))
        lines.append(Line((titled(name) + (f", overrun at {table.overrun}:1" if table.overrun else ""),), rows))
    return Report("Results tables", ("", *map(odds_name, range(LAST_COLUMN + 1))), tuple(lines))


def _dice(state: OperationalState) -> Report:
    lines = (
        (
            state.scenario.sides[id].title,
            " ".join(map(str, rolls)) or "None",
            counted(count, "die", "dice"),
            f"{total / count:.2f}" if count else "",
        )
        for id, rolls, (count, total) in zip(state.sides, state.now.rolls, state.now.rolled, strict=True)
    )
    return Report("Dice", ("Attack dice", "In its latest turn", "In all", "Average"), tuple(map(Line, lines)))


def all_reports(intel: Intelligence) -> list[Report]:
    state = intel.state
    forces = tuple(
        Line((state.scenario.sides[id].title, "", ""), tuple(_forces(intel, side)))
        for side, id in enumerate(state.sides)
    )
    return [
        _victory(state),
        Report("Orders of battle", ("Unit", "State", "Steps"), forces),
        _forecast(intel),
        _casualties(intel),
        _terrain(state),
        _tables(state),
        _dice(state),
        Report("Help", ("", ""), tuple(map(Line, _HELP.items()))),
    ]
