"""The status display, and the reports on how a game stands."""

from engine.model.calendar import date_in_words
from engine.model.fields import describe
from engine.model.words import counted, titled
from engine.play.views import Facts, Line, Report
from engine.rules.operational.mechanics import arrivals, supply, victory, weather
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.schedules import Allotment, ground_of, on_turn
from engine.rules.operational.state.game_state import SIDES, OperationalState
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import reference, unit_text, weather_text


def _side_title(state: OperationalState, side: int) -> str:
    return state.scenario.sides[state.sides[side]].title


def _friendly_countries(state: OperationalState, knowledge: OperationalKnowledge) -> list[str]:
    """The countries whose affairs a seat knows, in the order of their sides."""
    return [country for side in SIDES if knowledge.is_friend(side) for country in state.countries[side]]


def _verdict(state: OperationalState, points: list[int]) -> str:
    winner, grade = victory.verdict(state, points)
    return f"{grade} for {state.scenario.sides[winner].title}" if winner else grade


def _scheduled_ground(state: OperationalState, turn: int) -> str:
    return weather_text.GROUNDS[ground_of(state.day(turn).ground == "bad", weather.freezes(state, turn))]


def _next_ground(state: OperationalState) -> str:
    if not state.settings.random_weather:
        return _scheduled_ground(state, state.turn + 1)
    other_ground = ground_of(not state.now.is_bad_ground, weather.freezes(state, state.turn + 1))
    return f"{weather.chance_of_change(state)}% chance of {weather_text.GROUNDS[other_ground]}"


def _expected_weather(state: OperationalState, turn: int) -> tuple[str, str]:
    """The weather and the ground of this turn or a later one, in words."""
    now = state.now
    if turn == state.turn:
        sky = now.weather
        ground = weather_text.GROUNDS[now.ground]
    elif turn == state.turn + 1:
        sky = now.next_weather
        ground = _next_ground(state)
    else:
        sky = state.day(turn).weather
        ground = _scheduled_ground(state, turn)
    return weather_text.sky(sky, weather.freezes(state, turn)), ground


def _conditions(state: OperationalState, turn: int) -> str:
    """The light, weather and ground of this turn or the next, in a line."""
    parts = weather.darkness(state, turn), *_expected_weather(state, turn)
    return ", ".join(part for part in parts if part).capitalize()


def _weather_now(state: OperationalState) -> str:
    text = _conditions(state, state.turn)
    return text if state.good_air else f"{text}, no flying"


def _supply_levels(state: OperationalState, side: int) -> str:
    """A side's supply this turn. Its countries are named only if it has several."""
    countries = state.countries[side]
    if len(countries) == 1:
        return f"{supply.country_level(state, countries[0])}%"
    return ", ".join(f"{state.scenario.countries[id].title} {supply.country_level(state, id)}%" for id in countries)


def situation(state: OperationalState, knowledge: OperationalKnowledge) -> Facts:
    """The lines of the status display."""
    day = on_turn(state.calendar.days, state.turn)
    # The calendar's last row goes on giving the weather, but not its date or its note.
    is_in_calendar = state.turn <= len(state.calendar.days)
    facts = []
    # A scenario's own date is shown beside the turn, under all rules.
    if is_in_calendar and not state.scenario.about.calendar:
        facts.append(("Date", ", ".join(part for part in (day.date, day.time) if part)))
    if not state.ending:
        facts.append(("To move", _side_title(state, state.now.side)))
    facts.append(("Weather", _weather_now(state)))
    if state.turn < state.last_turn:
        facts.append(("Next turn", _conditions(state, state.turn + 1)))
    if knowledge.is_friend(knowledge.side):
        facts.append(("Supply", _supply_levels(state, knowledge.side)))
    if not state.ending and not state.scenario.goals:
        facts.append(("As it stands", _verdict(state, victory.projected(state))))
    if is_in_calendar:
        facts.append(("Note", day.note))
    return [(heading, text) for heading, text in facts if text]


def _known_status(state: OperationalState, knowledge: OperationalKnowledge, regiment: Regiment) -> str:
    """Where a unit is. Of a hidden enemy, a seat knows only when the scenario has him due, and if he is seen to go."""
    if knowledge.is_friend(regiment.side):
        status = unit_text.status(state, regiment)
        return f"{status}, fixed" if regiment.status == "active" and state.is_fixed(regiment) else status
    reinforcement = state.scenario.arriving_with(regiment.formation)
    due = reinforcement.arrival.turn if reinforcement and reinforcement.arrival else None
    # Only its own side is told of a reinforcement's delay, and of the choice of its entry.
    is_uncertain = reinforcement is not None and reinforcement.id in state.special.arrivals.uncertain
    in_the_open = not state.is_hidden(regiment.side) and not regiment.concealed and not is_uncertain
    if in_the_open or knowledge.sees_fully(regiment) or regiment.status in ("lost", "exited"):
        return unit_text.status(state, regiment)
    return f"Due on {unit_text.turn_text(state, due)}" if due and due > state.turn else "Not in sight"


def _unit_line(state: OperationalState, knowledge: OperationalKnowledge, regiment: Regiment) -> Line:
    is_seen = knowledge.sees_fully(regiment)
    steps = f"{regiment.steps} of {regiment.full_steps}" if is_seen else ""
    at = state.grid.hex(regiment.cell) if is_seen or regiment.status == "lost" else None
    return Line((state.scenario.units[regiment.id].title, _known_status(state, knowledge, regiment), steps), at=at)


def _orders_of_battle(state: OperationalState, knowledge: OperationalKnowledge) -> Report:
    unit_lines: dict[str, list[Line]] = {}
    for regiment in state.regiments.values():
        unit_lines.setdefault(regiment.formation, []).append(_unit_line(state, knowledge, regiment))
    side_lines = []
    for side, id in enumerate(state.sides):
        formation_lines = tuple(
            Line((formation.title, "", ""), tuple(unit_lines[formation.id]))
            for formation in state.scenario.formations_of_side(id)
            if formation.id in unit_lines
        )
        side_lines.append(Line((_side_title(state, side), "", ""), formation_lines))
    return Report("Orders of battle", ("Unit", "State", "Steps"), tuple(side_lines))


def _victory(state: OperationalState) -> Report:
    """Each side's points and, unless goals decide the game, what they would win."""
    first_sources, second_sources = (victory.sources(state, side) for side in SIDES)
    lines = [Line((name, str(points), str(second_sources[name]), "")) for name, points in first_sources.items()]
    by_points = not state.scenario.goals
    final_scores = victory.projected(state)
    for heading, scores in ("Score now", victory.scores(state)), ("At the end, if nothing changes", final_scores):
        lines.append(Line((heading, *map(str, scores), _verdict(state, scores) if by_points else "")))
    headings = "", *(_side_title(state, side) for side in SIDES), ""
    if not by_points:
        return Report("Points", headings, tuple(lines))
    for grade, lead in victory.leads_needed(state).items():
        needed = [str(final_scores[1 - side] + lead) for side in SIDES]
        lines.append(Line((f"{grade} needs", *needed, f"A lead of {lead}")))
    return Report("Victory", headings, tuple(lines))


def _forecast(state: OperationalState, knowledge: OperationalKnowledge) -> Report:
    """The weather and the seat's allotments, with a column for each turn that may be foreseen."""
    ahead = 1 if state.settings.random_weather else state.settings.climate.forecast
    # In overtime, the turn is already past the last.
    horizon = max(min(state.turn + ahead, state.last_turn), state.turn)
    turns = range(state.turn, horizon + 1)
    expected = [_expected_weather(state, turn) for turn in turns]
    lines = [
        Line(("Weather", *(titled(sky) for sky, _ in expected))),
        Line(("Ground", *(ground.capitalize() for _, ground in expected))),
    ]
    darkness = [weather.darkness(state, turn) for turn in turns]
    if any(darkness):
        lines.append(Line(("Light", *(titled(dark or "daylight") for dark in darkness))))
    if state.scenario.about.calendar:
        lines.insert(0, Line(("Date", *(date_in_words(state.scenario, SCHEMA, turn, year=False) for turn in turns))))
    for country in _friendly_countries(state, knowledge):
        allotments = [on_turn(state.country_rules[country].schedule, turn) for turn in turns]
        parts = []
        for field in describe(Allotment).fields:
            figures = [str(getattr(allotment, field.name)) for allotment in allotments]
            parts.append(Line((field.title, *figures)))
        lines.append(Line((state.scenario.countries[country].title,), tuple(parts)))
    return Report("Forecast", ("Turn", *map(str, turns)), tuple(lines))


def _country_losses(state: OperationalState, country: str) -> Line:
    units = [regiment for regiment in state.regiments.values() if regiment.country == country]
    active = [regiment for regiment in units if regiment.status == "active"]
    stocks = state.now.stocks[country]
    rules = state.country_rules[country]
    alert_points = state.now.alert_points.get(country, 0)
    to_next_unit = rules.alert_unit - alert_points % rules.alert_unit
    figures = {
        "Units destroyed": sum(regiment.status == "lost" for regiment in units),
        "Steps that need regular replacements": sum(regiment.regular_losses for regiment in active),
        "Steps that will return by themselves": sum(len(regiment.countdowns) for regiment in active),
        "Infantry replacements in the pool": stocks["infantry"],
        "Mechanised replacements in the pool": stocks["mechanised"],
        "Alert points": alert_points,
        "Replacements earned by alerts": alert_points // rules.alert_step,
        "Alert points to the next replacement": rules.alert_step - alert_points % rules.alert_step,
        "Alert points to the next unit": to_next_unit if arrivals.on_alert(state, country) else "None is left",
    }
    parts = tuple(Line((name, str(figure))) for name, figure in figures.items())
    return Line((state.scenario.countries[country].title, ""), parts)


def _losses(state: OperationalState, knowledge: OperationalKnowledge) -> Report:
    lines = tuple(_country_losses(state, country) for country in _friendly_countries(state, knowledge))
    return Report("Losses and alerts", ("", ""), lines)


def _dice(state: OperationalState) -> Report:
    lines = []
    for side in SIDES:
        latest = " ".join(map(str, state.now.latest_rolls[side])) or "None"
        tally = state.now.dice_tallies[side]
        average = f"{tally.total / tally.dice:.2f}" if tally.dice else ""
        lines.append(Line((_side_title(state, side), latest, counted(tally.dice, "die", "dice"), average)))
    return Report("Dice", ("Attack dice", "In its latest turn", "In all", "Average"), tuple(lines))


def all_reports(state: OperationalState, knowledge: OperationalKnowledge) -> list[Report]:
    return [
        _victory(state),
        _orders_of_battle(state, knowledge),
        _forecast(state, knowledge),
        _losses(state, knowledge),
        reference.terrain_table(state),
        reference.results_tables(state.settings),
        _dice(state),
        reference.HELP,
    ]
