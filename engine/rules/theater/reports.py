"""The status display and the reports."""

from engine.model.words import titled
from engine.play.events import Event
from engine.play.views import Facts, Line, Report
from engine.rules.theater import air, campaigns, describing, desks, narration, politics, raids, weather
from engine.rules.theater.divisions import NEUTRAL, Division
from engine.rules.theater.intelligence import Intelligence
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War


def _weather(pair: list[str]) -> str:
    return f"{titled(pair[0])} and {pair[1]}"


def _time(war: War, turn: int) -> str:
    day, pm = war.time(turn)
    return f"Day {day} {'PM' if pm else 'AM'}"


def _title(war: War, side: int) -> str:
    return "Neutral" if side == NEUTRAL else war.scenario.sides[war.sides[side]].title


def status(intel: Intelligence) -> Facts:
    war, leader = intel.war, politics.leader(intel.war)
    lower, upper = politics.bounds(war)
    verdict = f"{war.scenario.sides[leader].title} leads" if leader else "a draw"
    facts = [
        ("Time", _time(war, war.turn)),
        ("Weather", _weather(war.now.weather[0])),
        ("Level", f"{politics.level(war)}: {verdict}\nA draw is {lower}" + f" to {upper}" * (upper > lower)),
    ]
    return facts + [("Stockpile", str(war.now.stockpiles[side])) for side in intel.sides[:1]]


def _strategic(war: War) -> Report:
    now, scenario = war.now, war.scenario
    held = [war.territory(side) for side in (0, 1)]
    figures = {
        "Hexes held": [f"{sum(own)} ({sum(own) - sum(home):+})" for own, home in zip(held, now.homeland, strict=True)],
        "Urban hexes": [f"{own[1]} ({own[1] - home[1]:+})" for own, home in zip(held, now.homeland, strict=True)],
        "Stockpile": list(map(str, now.stockpiles)),
        "Convoy losses": [
            f"{campaigns.attrition(war, side)}%" if any(one.side == id for one in war.convoys.values()) else ""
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


def _political(war: War) -> Report:
    lines = []
    for side in 0, 1, NEUTRAL:
        for id in war.members(side):
            at_war = side != NEUTRAL and id not in war.now.at_peace
            causes = (
                [f"{round(change):+}" if round(change) else "" for change in politics.causes(war, id).values()]
                if at_war
                else []
            )
            name = war.scenario.countries[id].title + " (essential)" * war.nations[id].essential
            lines.append(
                Line(
                    (
                        name,
                        "At peace" if id in war.now.at_peace else _title(war, side),
                        f"{war.now.morale[id]:.0f}",
                        *causes,
                    )
                )
            )
    return Report(
        "Political",
        ("Country", "Alignment", "Morale", "Losses", "Territory", "Key cities", "Allies and campaigns"),
        tuple(lines),
    )


def _forecast(war: War) -> Report:
    now, gas = war.now, weather.chemistry(war)
    lines = [
        ("Now", _weather(now.weather[0])),
        ("Flying conditions", titled(weather.flying(war))),
        ("Roads", "Jammed by the storm" if weather.jams_roads(war) else "Open"),
        ("Chemical artillery", f"×{gas.artillery / 100:g}" if war.settings.chemical else "Not in use"),
        ("Readiness lost in a combat", f"At least {war.settings.combat.fatigue + gas.fatigue}"),
    ]
    for ahead, (pair, accuracy) in enumerate(zip(now.forecasts, war.settings.forecasts, strict=True), start=1):
        lines.append((_time(war, war.turn + ahead), f"{_weather(pair)}; the forecast is right {accuracy}% of the time"))
    return Report("Weather", ("", ""), tuple(map(Line, lines)))


def _air(intel: Intelligence) -> Report:
    war, lines = intel.war, list[Line]()
    for side in intel.sides:
        for wing in war.air_force(side):
            figures = wing.count, wing.readiness, f"{air.effectiveness(war, wing)}%", sum(wing.allotted)
            lines.append(Line((war.scenario.lists["aircraft"][wing.id].title, *map(str, figures), desks.ratings(wing))))
        if last := war.now.air_reports[side]:
            hit = (Line((f"Strikes hit {war.scenario.units[id].title}",)) for id in last["hit"])
            summary = Line(
                (
                    (
                        f"{last['claimed']} kills claimed, {last['lost']} aircraft lost, "
                        f"{last['support']} points of close support"
                    ),
                )
            )
            lines.append(Line((f"Last turn, for {_title(war, side)}",), (summary, *hit)))
    return Report("Air", ("Type", "Count", "Readiness", "Effective", "Flying", "Ratings"), tuple(lines))


def _unit(war: War, division: Division) -> Line:
    own = strength(war, division, deployed=division.state == "active")
    parts = (
        Line(
            (
                describing.part_name(division, one),
                f"Readiness {one.readiness}, {one.deployment}",
                "",
                "",
                "",
                describing.inventory(war.scenario, one),
            )
        )
        for one in division.parts
    )
    figures = (f"{one:.0f}" for one in own)
    at = war.grid.hex(division.cell) if division.state == "active" else None
    return Line((war.scenario.units[division.id].title, describing.standing(war, division), *figures), tuple(parts), at)


def _forces(intel: Intelligence, title: str, states: tuple[str, ...]) -> Report:
    war, corps = intel.war, dict[str, list[Line]]()
    for one in (one for one in war.divisions.values() if one.side in intel.sides and one.state in states):
        corps.setdefault(one.corps, []).append(_unit(war, one))
    lines = tuple(Line((war.scenario.formations[id].title,), tuple(units)) for id, units in corps.items())
    return Report(title, ("Unit", "State", "Lethality", "Survivability", "Artillery", ""), lines)


def all_reports(intel: Intelligence) -> list[Report]:
    war, reserves = intel.war, _forces(intel, "Reserves", ("reserve", "sent"))
    stocks = (
        Line((f"{_title(war, side)}: {war.now.teams[side]} special forces teams, {raids.salvos(war, side)} salvos",))
        for side in intel.sides
    )
    return [
        _strategic(war),
        _political(war),
        _forecast(war),
        _forces(intel, "Forces", ("active", "waiting", "lost", "withdrawn")),
        _air(intel),
        Report(reserves.title, reserves.headings, (*reserves.lines, *stocks)),
    ]
