"""The status display and the reports."""

from collections.abc import Collection

from engine.model.calendar import date_in_words
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.views import Facts, Flag, Line, Report
from engine.rules.theater.mechanics import air, campaigns, politics, raids, victory, weather
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.record_fields import SCHEMA
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.turn_state import Weather
from engine.rules.theater.state.units import NEUTRAL, SIDES, Division, Status, SubUnitState, Wing
from engine.rules.theater.view import narration, unit_text

_UNIT_HEADINGS = "Unit", "State", "Lethality", "Survivability", "Artillery", ""


def _heading(text: str, *parts: Line) -> Line:
    """A row of just one cell, with any rows that go under it."""
    return Line((text,), parts)


def _weather_text(weather: Weather) -> str:
    return f"{titled(weather.sky)} and {weather.temperature}"


def _half_day_text(state: TheaterState, turn: int) -> str:
    time = state.time(turn)
    return f"Day {time.day} {'PM' if time.is_pm else 'AM'}"


def _time_text(state: TheaterState, turn: int) -> str:
    text = _half_day_text(state, turn)
    date = date_in_words(state.scenario, SCHEMA, turn, year=False)
    return f"{text} ({date})" if date else text


def _ground_text(state: TheaterState) -> str:
    """The state of the ground, and what it does."""
    going = state.going
    effects = []
    if going.off_road:
        effects.append(f"{counted(going.off_road, 'MP')} more off a road")
    if going.road:
        effects.append(f"{counted(going.road, 'MP')} more on a road")
    if going.ice:
        effects.append("rivers and marshes are frozen")
    for name, percent in ("attacks", going.attack), ("aircraft", going.air), ("recovery", going.recovery):
        if percent < 100:
            effects.append(f"{name} at {percent}%")
    if going.upkeep:
        effects.append(f"{going.upkeep} more supplies a turn")
    return f"{titled(state.ground)}: {', '.join(effects)}" if effects else titled(state.ground)


def side_title(state: TheaterState, side: int) -> str:
    return "Neutral" if side == NEUTRAL else state.scenario.sides[state.sides[side]].title


def objective_text(state: TheaterState, flag: Flag) -> str:
    """An objective's name, holder and value."""
    holder = state.scenario.sides[flag.holder].title if flag.holder else "nobody"
    text = f"{state.scenario.objectives[flag.id].title}, held by {holder}"
    return f"{text}; {counted(flag.value, 'point')}" if flag.value else text


def _level_text(state: TheaterState) -> str:
    """The victory level and, unless goals decide the game, what it means."""
    if state.scenario.goals:
        return str(victory.level(state))
    leader = victory.leader(state)
    verdict = f"{state.scenario.sides[leader].title} leads" if leader else "a draw"
    lower, upper = victory.draw_bounds(state)
    draw = f"{lower} to {upper}" if upper > lower else str(lower)
    return f"{victory.level(state)}: {verdict}\nA draw is {draw}"


def situation(state: TheaterState, knowledge: TheaterKnowledge) -> Facts:
    """The few figures that a seat always has before it."""
    facts = [
        ("Time", _half_day_text(state, state.turn)),
        ("Weather", _weather_text(weather.current(state))),
    ]
    if state.is_night != state.time(state.turn).is_pm:
        facts.append(("Light", "Night" if state.is_night else "Day"))
    if state.ground != "firm":
        facts.append(("Ground", titled(state.ground)))
    facts.append(("Level", _level_text(state)))
    if knowledge.is_friend(knowledge.side):
        facts.append(("Stockpile", str(state.now.stockpiles[knowledge.side])))
    return facts


def _side_figures(state: TheaterState, side: int) -> dict[str, str]:
    """A side's column of the strategic report."""
    held = state.territory(side)
    homeland = state.now.homeland[side]
    has_convoys = any(convoy.side == state.sides[side] for convoy in state.convoys.values())
    return {
        "Hexes held": f"{sum(held)} ({sum(held) - sum(homeland):+})",
        "Urban hexes": f"{held.urban} ({held.urban - homeland.urban:+})",
        "Stockpile": str(state.now.stockpiles[side]),
        "Convoy losses": f"{campaigns.convoy_losses(state, side)}%" if has_convoys else "",
    }


def _campaign_line(state: TheaterState, id: str) -> Line:
    title = state.scenario.lists["campaigns"][id].title
    status = state.now.campaigns[id]
    if status in campaigns.WON_BY:
        return Line((title, f"Won by {side_title(state, campaigns.WON_BY.index(status))}"))
    return Line((title, titled(status)))


def _strategic_report(state: TheaterState) -> Report:
    first = _side_figures(state, 0)
    second = _side_figures(state, 1)
    lines = [Line((name, first[name], second[name])) for name in first if first[name] or second[name]]
    if state.now.campaigns:
        lines.append(_heading("Campaigns", *(_campaign_line(state, id) for id in state.now.campaigns)))
    news = []
    for headline in reversed(state.now.news):
        words = narration.narrate(Event(headline.kind, headline.turn, headline.facts), state.scenario)
        news.append(_heading(f"{_time_text(state, headline.turn)}: {words}"))
    if news:
        lines.append(_heading("Recent news", *news))
    return Report("Strategic", ("", side_title(state, 0), side_title(state, 1)), tuple(lines))


def _country_line(state: TheaterState, country: str, side: int) -> Line:
    name = state.scenario.countries[country].title
    if state.nations[country].essential:
        name += " (essential)"
    if country in state.now.unaided:
        name += " (fighting alone)"
    at_peace = country in state.now.at_peace
    cells = [name, "At peace" if at_peace else side_title(state, side), f"{state.now.morale[country]:.0f}"]
    if side != NEUTRAL and not at_peace:
        for change in politics.morale_changes(state, country).values():
            cells.append(f"{round(change):+}" if round(change) else "")
    return Line(tuple(cells))


def _political_report(state: TheaterState) -> Report:
    headings = "Country", "Alignment", "Morale", "Losses", "Territory", "Key cities", "Allies and campaigns", "Events"
    lines = [_country_line(state, country, side) for side in (*SIDES, NEUTRAL) for country in state.members(side)]
    return Report("Political", headings, tuple(lines))


def _weather_report(state: TheaterState) -> Report:
    chemistry = weather.chemistry(state)
    rows = [
        ("Now", _weather_text(weather.current(state))),
        ("Flying conditions", titled(weather.flying(state))),
        ("Ground", _ground_text(state)),
        ("Roads", "Jammed by the storm" if weather.jams_roads(state) else "Open"),
        ("Chemical artillery", f"×{chemistry.artillery / 100:g}" if state.settings.chemical else "Not in use"),
        ("Readiness lost in a combat", f"At least {state.settings.combat.fatigue + chemistry.fatigue}"),
    ]
    forecasts = zip(weather.forecasts(state), state.settings.forecasts, strict=True)
    for turn, (forecast, accuracy) in enumerate(forecasts, start=state.turn + 1):
        text = f"{_weather_text(forecast)}; the forecast is right {accuracy}% of the time"
        rows.append((_time_text(state, turn), text))
    return Report("Weather", ("", ""), tuple(map(Line, rows)))


def _wing_line(state: TheaterState, wing: Wing) -> Line:
    cells = (
        state.scenario.lists["aircraft"][wing.id].title,
        str(wing.count),
        str(wing.readiness),
        f"{air.effectiveness(state, wing)}%",
        str(sum(wing.allotted)),
        unit_text.aircraft_ratings(wing),
    )
    return Line(cells)


def _air_report(state: TheaterState, knowledge: TheaterKnowledge) -> Report:
    lines = []
    for side in knowledge.known_sides:
        lines += [_wing_line(state, wing) for wing in state.air_force(side)]
        if last := state.now.air_reports[side]:
            summary = _heading(
                f"{last['claimed']} kills claimed, {last['lost']} aircraft lost, "
                f"{last['support']} points of close support"
            )
            hits = [_heading(f"Strikes hit {state.scenario.units[id].title}") for id in last["hit"]]
            lines.append(_heading(f"Last turn, for {side_title(state, side)}", summary, *hits))
    return Report("Air", ("Type", "Count", "Readiness", "Effective", "Flying", "Ratings"), tuple(lines))


def _sub_unit_line(state: TheaterState, division: Division, sub_unit: SubUnitState) -> Line:
    name = unit_text.sub_unit_name(division, sub_unit)
    condition = f"Readiness {sub_unit.readiness}, {sub_unit.deployment}"
    return Line((name, condition, "", "", "", unit_text.inventory(state.scenario, sub_unit)))


def _unit_line(state: TheaterState, division: Division) -> Line:
    on_map = division.status == "active"
    figures = [f"{figure:.0f}" for figure in strength(state, division, deployed=on_map)]
    cells = (state.scenario.units[division.id].title, unit_text.status_text(state, division), *figures)
    sub_units = tuple(_sub_unit_line(state, division, sub_unit) for sub_unit in division.sub_units)
    return Line(cells, sub_units, state.grid.hex(division.cell) if on_map else None)


def _corps_lines(state: TheaterState, knowledge: TheaterKnowledge, statuses: Collection[Status]) -> list[Line]:
    """The known units that have certain statuses, each under its corps."""
    sides = knowledge.known_sides
    corps: dict[str, list[Line]] = {}
    for division in state.divisions.values():
        if division.side in sides and division.status in statuses:
            corps.setdefault(division.corps, []).append(_unit_line(state, division))
    return [_heading(state.scenario.formations[id].title, *units) for id, units in corps.items()]


def _forces_report(state: TheaterState, knowledge: TheaterKnowledge) -> Report:
    lines = _corps_lines(state, knowledge, ("active", "waiting", "lost", "withdrawn", "exited"))
    return Report("Forces", _UNIT_HEADINGS, tuple(lines))


def _reserves_report(state: TheaterState, knowledge: TheaterKnowledge) -> Report:
    lines = _corps_lines(state, knowledge, ("reserve", "sent"))
    for side in knowledge.known_sides:
        stocks = f"{state.now.teams[side]} special forces teams, {raids.salvos_left(state, side)} salvos"
        lines.append(_heading(f"{side_title(state, side)}: {stocks}"))
    if state.settings.special.open_campaigns:
        for division in state.divisions.values():
            if division.status == "sent" and not knowledge.is_friend(division.side):
                name = f"{side_title(state, division.side)}: {state.scenario.units[division.id].title}"
                lines.append(Line((name, unit_text.status_text(state, division))))
    return Report("Reserves", _UNIT_HEADINGS, tuple(lines))


def all_reports(state: TheaterState, knowledge: TheaterKnowledge) -> list[Report]:
    return [
        _strategic_report(state),
        _political_report(state),
        _weather_report(state),
        _forces_report(state, knowledge),
        _air_report(state, knowledge),
        _reserves_report(state, knowledge),
    ]
