"""The status display and the reports."""

from collections.abc import Iterator

from engine.model.fields import describe
from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.operational import arrivals, describing, victory, weather
from engine.rules.operational.battle import Battle
from engine.rules.operational.intelligence import Intelligence
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import LAST_COLUMN, RESISTANCES, odds_name
from engine.rules.operational.schedules import Allotment, on_turn
from engine.rules.operational.settings import GOINGS, STANDARD_CROSSINGS, STANDARD_TERRAIN, Costs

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


def _verdict(battle: Battle, points: list[int]) -> str:
    winner, level = victory.verdict(battle, points)
    return f"{level} for {battle.scenario.sides[winner].title}" if winner else level


def _ground(mud: bool) -> str:
    return "mud" if mud else "good ground"


def _next_ground(battle: Battle) -> str:
    if battle.settings.random_weather:
        return f"{weather.chance_of_change(battle)}% chance of {_ground(not battle.now.mud)}"
    return _ground(on_turn(battle.calendar.days, battle.turn + 1).ground == "bad")


def status(intel: Intelligence) -> Facts:
    battle, now = intel.battle, intel.battle.now
    day, own = (
        on_turn(battle.calendar.days, battle.turn),
        [id for id in battle.countries[intel.side] if intel.is_friend(intel.side)],
    )
    scheduled = battle.turn <= len(battle.calendar.days)
    facts = [
        ("Date", ", ".join(filter(None, (day.date, day.time))) * scheduled),
        ("To move", battle.scenario.sides[battle.sides[now.side]].title * (not battle.ending)),
        ("Weather", f"{titled(now.weather)}, {_ground(now.mud)}" + ", no flying" * (not battle.good_air)),
        ("Next turn", f"{titled(now.coming)}, {_next_ground(battle)}" * (battle.turn < battle.last_turn)),
        (
            "Supply",
            ", ".join(
                f"{battle.scenario.countries[id].title} " * bool(own[1:]) + f"{battle.allotment(id).supply}%"
                for id in own
            ),
        ),
        ("As it stands", _verdict(battle, victory.projected(battle)) * (not battle.ending)),
        ("Note", day.note * scheduled),
    ]
    return [fact for fact in facts if fact[1]]


def _standing(intel: Intelligence, regiment: Regiment) -> str:
    """Of a hidden enemy, a seat knows only when the scenario says that he is due, and whether he is destroyed."""
    battle = intel.battle
    in_the_open = intel.is_friend(regiment.side) or not battle.armies[regiment.side].hidden
    if in_the_open or intel.knows(regiment) or regiment.state == "lost":
        return describing.standing(battle, regiment)
    late = battle.scenario.arriving_with(regiment.formation)
    due = late.arrival.turn if late and late.arrival else None
    return f"Due on turn {due}" if due and due > battle.turn else "Not in sight"


def _forces(intel: Intelligence, side: int) -> Iterator[Line]:
    battle, scenario = intel.battle, intel.battle.scenario
    for formation in scenario.formations_of_side(battle.sides[side]):
        lines = [
            Line(
                (
                    scenario.units[one.id].title,
                    _standing(intel, one),
                    f"{one.steps} of {one.full_steps}" * intel.knows(one),
                ),
                at=battle.grid.hex(one.cell) if one.state == "lost" or intel.knows(one) else None,
            )
            for one in battle.regiments.values()
            if one.formation == formation.id
        ]
        yield from [Line((formation.title, "", ""), tuple(lines))] * bool(lines)


def _victory(battle: Battle) -> Report:
    now, final = victory.scores(battle), victory.projected(battle)
    sources = [victory.sources(battle, side) for side in (0, 1)]
    lines: list[tuple[str, ...]] = [(name, str(sources[0][name]), str(sources[1][name]), "") for name in sources[0]]
    lines += [
        ("Score now", *map(str, now), _verdict(battle, now)),
        ("At the end, if nothing changes", *map(str, final), _verdict(battle, final)),
    ]
    lines += [
        (f"{name} needs", str(final[1] + lead), str(final[0] + lead), f"A lead of {lead}")
        for name, lead in victory.levels(battle).items()
    ]
    return Report(
        "Victory", ("", *(battle.scenario.sides[id].title for id in battle.sides), ""), tuple(map(Line, lines))
    )


def _forecast(intel: Intelligence) -> Report:
    """A row for each thing, and a column for each turn that may be seen."""
    battle, now = intel.battle, intel.battle.now
    ahead = 1 if battle.settings.random_weather else battle.settings.climate.forecast
    turns = range(battle.turn, max(min(battle.turn + ahead, battle.last_turn), battle.turn) + 1)
    days = [on_turn(battle.calendar.days, turn) for turn in turns]
    skies = [now.weather, now.coming, *(day.weather for day in days[2:])][: len(turns)]
    grounds = [_ground(now.mud), _next_ground(battle), *(_ground(day.ground == "bad") for day in days[2:])][
        : len(turns)
    ]
    lines = [Line(("Weather", *map(titled, skies))), Line(("Ground", *map(str.capitalize, grounds)))]
    for country in (id for side in (0, 1) if intel.is_friend(side) for id in battle.countries[side]):
        rows = [on_turn(battle.powers[country].schedule, turn) for turn in turns]
        parts = (
            Line((one.title, *(str(getattr(row, one.name)) for row in rows))) for one in describe(Allotment).fields
        )
        lines.append(Line((battle.scenario.countries[country].title,), tuple(parts)))
    return Report("Forecast", ("Turn", *map(str, turns)), tuple(lines))


def _casualties(intel: Intelligence) -> Report:
    battle, lines = intel.battle, []
    for side, country in [(one, id) for one in (0, 1) if intel.is_friend(one) for id in battle.countries[one]]:
        units, stocks, power = (
            [one for one in battle.forces[side] if one.country == country],
            battle.now.stocks[country],
            battle.powers[country],
        )
        timed, points = sum(len(one.countdowns) for one in units), battle.now.alerts.get(country, 0)
        facts = {
            "Units destroyed": sum(one.country == country and one.state == "lost" for one in battle.regiments.values()),
            "Steps that need regular replacements": sum(one.full_steps - one.steps for one in units) - timed,
            "Steps that will return by themselves": timed,
            "Infantry replacements in the pool": stocks["infantry"],
            "Mechanised replacements in the pool": stocks["mechanised"],
            "Alert points": points,
            "Alert points to the next replacement": power.alert_step - points % power.alert_step,
            "Alert points to the next unit": power.alert_unit - points % power.alert_unit
            if arrivals.on_alert(battle, country)
            else "None is left",
        }
        lines.append(
            Line(
                (battle.scenario.countries[country].title, ""),
                tuple(Line((name, str(fact))) for name, fact in facts.items()),
            )
        )
    return Report("Losses and alerts", ("", ""), tuple(lines))


def _pairs(costs: Costs) -> list[str]:
    return [
        "/".join("x" if (cost := costs.cost(going, mud)) is None else str(cost) for mud in (False, True))
        for going in GOINGS
    ]


def _terrain(battle: Battle) -> Report:
    settings, types = battle.settings, battle.scenario.board.terrain_types
    lines = [
        (types[id].title if id in types else titled(id), *_pairs(row), str(row.enemy_hex),
         f"{row.light_residue}, {row.heavy_residue}", f"{row.anti_shock}/{row.anti_shock_bad}", titled(row.table),
         str(row.two_dice))
        for id, row in (STANDARD_TERRAIN | settings.terrain).items()
    ]  # fmt: skip
    lines += [(titled(id), *_pairs(row)) for id, row in (STANDARD_CROSSINGS | settings.crossings).items()]
    headings = "OPs, good/mud", *map(titled, GOINGS), "Enemy hex", "Residue", "Anti-shock", "Table", "Two dice"
    return Report("Terrain", headings, tuple(map(Line, lines)))


def _tables(battle: Battle) -> Report:
    lines = []
    for name in RESISTANCES:
        table = battle.settings.table(name)
        rows = tuple(Line((f"Roll of {roll}", *row)) for roll, row in enumerate(table.cells, start=1))
        lines.append(Line((titled(name) + (f", overrun at {table.overrun}:1" if table.overrun else ""),), rows))
    return Report("Results tables", ("", *map(odds_name, range(LAST_COLUMN + 1))), tuple(lines))


def _dice(battle: Battle) -> Report:
    lines = (
        (
            battle.scenario.sides[id].title,
            " ".join(map(str, rolls)) or "None",
            counted(count, "die", "dice"),
            f"{total / count:.2f}" if count else "",
        )
        for id, rolls, (count, total) in zip(battle.sides, battle.now.rolls, battle.now.rolled, strict=True)
    )
    return Report("Dice", ("Attack dice", "In its latest turn", "In all", "Average"), tuple(map(Line, lines)))


def all_reports(intel: Intelligence) -> list[Report]:
    battle = intel.battle
    forces = tuple(
        Line((battle.scenario.sides[id].title, "", ""), tuple(_forces(intel, side)))
        for side, id in enumerate(battle.sides)
    )
    return [
        _victory(battle),
        Report("Orders of battle", ("Unit", "State", "Steps"), forces),
        _forecast(intel),
        _casualties(intel),
        _terrain(battle),
        _tables(battle),
        _dice(battle),
        Report("Help", ("", ""), tuple(map(Line, _HELP.items()))),
    ]
