"""The status display and the reports."""

from engine.model.words import titled
from engine.play.events import Event
from engine.play.views import Facts, Line, Report
from engine.rules.theater.mechanics import air, campaigns, politics, raids, weather
from engine.rules.theater.mechanics.knowledge import Intelligence
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Division
from engine.rules.theater.view import desks, narration, unit_text


def _weather(pair: list[str]) -> str:
    return f"{titled(pair[0])} and {pair[1]}"


def _time(state: TheaterState, turn: int) -> str:
    day, pm = state.time(turn)
    return f"Day {day} {'PM' if pm else 'AM'}"


def _title(state: TheaterState, side: int) -> str:
    return "Neutral" if side == NEUTRAL else state.scenario.sides[state.sides[side]].title


def status(intel: Intelligence) -> Facts:
    state = intel.state
    leader = politics.leader(intel.state)
    lower, upper = politics.bounds(state)
    verdict = f"{state.scenario.sides[leader].title} leads" if leader else "a draw"
    facts = [
        ("Time", _time(state, state.turn)),
        ("Weather", _weather(state.now.weather[0])),
        ("Level", f"{politics.level(state)}: {verdict}\nA draw is {lower}" + f" to {upper}" * (upper > lower)),
    ]
    return facts + [("Stockpile", str(state.now.stockpiles[side])) for side in intel.sides[:1]]


def _strategic(war: TheaterState) -> Report:
    now = war.now
    scenario = war.scenario
    held = [war.territory(side) for side in (0, 1)]
    figures = {
        "Hexes held": [f"{sum(own)} ({sum(own) - sum(home):+})" for own, home in zip(held, now.homeland, strict=True)],
        "Urban hexes": [f"{own[1]} ({own[1] - home[1]:+})" for own, home in zip(held, now.homeland, strict=True)],
        "Stockpile": list(map(str, now.stockpiles)),
        "Convoy losses": [
            f"{campaigns.attrition(war, side)}%" if any(convoy.side == id for convoy in war.convoys.values()) else ""
            for side, id in enumerate(war.sides)
        ],
    }
    states = {state: f"Won by {_title(war, side)}" for side, state in enumerate(campaigns.WON_BY)}
    overseas = tuple(
        Line((scenario.lists["campaigns"][id].title, states.get(state, titled(state))))
        for id, state in now.campaigns.items()
    )
    news = tuple(
        Line((f"{_time(war, turn)}: {narration.narrate(Event(kind, turn, facts), scenario)}",))
        for turn, kind, facts in reversed(now.news)
    )
    lines = [Line((name, *pair)) for name, pair in figures.items() if any(pair)]
    lines += [Line((title,), parts) for title, parts in (("Campaigns", overseas), ("Recent news", news)) if parts]
    return Report("Strategic", ("", _title(war, 0), _title(war, 1)), tuple(lines))


def _political(state: TheaterState) -> Report:
    lines = []
    for side in 0, 1, NEUTRAL:
        for id in state.members(side):
            at_war = side != NEUTRAL and id not in state.now.at_peace
            causes = (
                [f"{round(change):+}" if round(change) else "" for change in politics.causes(state, id).values()]
                if at_war
                else []
            )
            name = state.scenario.countries[id].title + " (essential)" * state.nations[id].essential
            lines.append(
                Line(
                    (
                        name,
                        "At peace" if id in state.now.at_peace else _title(state, side),
                        f"{state.now.morale[id]:.0f}",
                        *causes,
                    )
                )
            )
    return Report(
        "Political",
        ("Country", "Alignment", "Morale", "Losses", "Territory", "Key cities", "Allies and campaigns"),
        tuple(lines),
    )


def _forecast(state: TheaterState) -> Report:
    now = state.now
    gas = weather.chemistry(state)
    lines = [
        ("Now", _weather(now.weather[0])),
        ("Flying conditions", titled(weather.flying(state))),
        ("Roads", "Jammed by the storm" if weather.jams_roads(state) else "Open"),
        ("Chemical artillery", f"×{gas.artillery / 100:g}" if state.settings.chemical else "Not in use"),
        ("Readiness lost in a combat", f"At least {state.settings.combat.fatigue + gas.fatigue}"),
    ]
    for ahead, (pair, accuracy) in enumerate(zip(now.forecasts, state.settings.forecasts, strict=True), start=1):
        lines.append(
            (_time(state, state.turn + ahead), f"{_weather(pair)}; the forecast is right {accuracy}% of the time")
        )
    return Report("Weather", ("", ""), tuple(map(Line, lines)))


def _air(intel: Intelligence) -> Report:
    state = intel.state
    lines = list[Line]()
    for side in intel.sides:
        for wing in state.air_force(side):
            figures = wing.count, wing.readiness, f"{air.effectiveness(state, wing)}%", sum(wing.allotted)
            lines.append(
                Line((state.scenario.lists["aircraft"][wing.id].title, *map(str, figures), desks.ratings(wing)))
            )
        if last := state.now.air_reports[side]:
            hit = (Line((f"Strikes hit {state.scenario.units[id].title}",)) for id in last["hit"])
            summary = Line(
                (
                    (
                        f"{last['claimed']} kills claimed, {last['lost']} aircraft lost, "
                        f"{last['support']} points of close support"
                    ),
                )
            )
            lines.append(Line((f"Last turn, for {_title(state, side)}",), (summary, *hit)))
    return Report("Air", ("Type", "Count", "Readiness", "Effective", "Flying", "Ratings"), tuple(lines))


def _unit(state: TheaterState, division: Division) -> Line:
    own = strength(state, division, deployed=division.state == "active")
    parts = (
        Line(
            (
                unit_text.part_name(division, part),
                f"Readiness {part.readiness}, {part.deployment}",
                "",
                "",
                "",
                unit_text.inventory(state.scenario, part),
            )
        )
        for part in division.parts
    )
    figures = (f"{one:.0f}" for one in own)
    at = state.grid.hex(division.cell) if division.state == "active" else None
    return Line(
        (state.scenario.units[division.id].title, unit_text.standing(state, division), *figures), tuple(parts), at
    )


def _forces(intel: Intelligence, title: str, states: tuple[str, ...]) -> Report:
    state = intel.state
    corps = dict[str, list[Line]]()
    for division in (
        division for division in state.divisions.values() if division.side in intel.sides and division.state in states
    ):
        corps.setdefault(division.corps, []).append(_unit(state, division))
    lines = tuple(Line((state.scenario.formations[id].title,), tuple(units)) for id, units in corps.items())
    return Report(title, ("Unit", "State", "Lethality", "Survivability", "Artillery", ""), lines)


def all_reports(intel: Intelligence) -> list[Report]:
    state = intel.state
    reserves = _forces(intel, "Reserves", ("reserve", "sent"))
    stocks = (
        Line(
            (
                f"{_title(state, side)}: {state.now.teams[side]} special forces teams, "
                f"{raids.salvos(state, side)} salvos",
            )
        )
        for side in intel.sides
    )
    return [
        _strategic(state),
        _political(state),
        _forecast(state),
        _forces(intel, "Forces", ("active", "waiting", "lost", "withdrawn")),
        _air(intel),
        Report(reserves.title, reserves.headings, (*reserves.lines, *stocks)),
    ]
