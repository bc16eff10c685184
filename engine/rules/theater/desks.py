"""The panels at which a player allots his aircraft, and plans his special operations."""

from engine.model.fields import Data
from engine.model.words import titled
from engine.play.aids import Amounts, Desk, Share
from engine.play.orders import Order
from engine.rules.theater import air, air_staff, campaigns, landings, raids, weather
from engine.rules.theater.divisions import Wing
from engine.rules.theater.orders import MISSIONS, RAIDS, Allot, Sortie, Special
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War

_MISSIONS = (
    "Superiority",
    "Close support",
    "Airbases",
    "Supply lines",
    "Troops",
    "Tactical recce",
    "Deep recce",
    "Strategic recce",
)


def ratings(wing: Wing) -> str:
    kind = wing.kind
    own = (
        f"Recce {kind.recce}"
        if kind.recce
        else f"Superiority {kind.superiority}, strike {kind.strike}, support {kind.support}"
    )
    return f"{own}, avionics {kind.avionics}, survivability {kind.survivability}"


def _wing(war: War, wing: Wing) -> Share:
    useless = (
        place
        for place, one in enumerate(MISSIONS)
        if air.is_grounded(war, wing) or not getattr(wing.kind, air.RATINGS[one])
    )
    note = f"{ratings(wing)}\nReadiness {wing.readiness}; {air.effectiveness(war, wing)}% effective now"
    title = war.scenario.lists["aircraft"][wing.id].title
    return Share(wing.id, title, note, wing.count, tuple(wing.allotted), frozenset(useless), wing.kind.picture)


def _air(war: War, side: int) -> Desk:
    def order(amounts: Amounts, _: Data) -> Order:
        return Allot(sorties=tuple(Sortie(aircraft=id, numbers=numbers) for id, numbers in amounts.items()))

    wings, rules = war.air_force(side), war.settings.air
    note = (
        f"Flying conditions are {titled(weather.flying(war)).lower()}. A type that all flies loses {rules.fatigue} "
        f"readiness, and each regains {rules.recovery} a turn. The allotment stands until you change it."
    )
    plans = {"The staff's plan": {one.id: air_staff.suggest(war, one) for one in wings}, "Rest them all": {}}
    return Desk("Air operations", note, _MISSIONS, tuple(_wing(war, one) for one in wings), "Rest", order, plans)


def _special(war: War, side: int) -> Desk:
    def order(amounts: Amounts, fields: Data) -> Order:
        return Special.model_validate(dict(amounts) | fields)

    def amounts(kind: str) -> tuple[int, ...]:
        return (*given.get(kind, ()), *[0] * len(RAIDS))[: len(RAIDS)]

    given, rules, scouting = war.now.special[side], war.settings.special, frozenset([RAIDS.index("intelligence")])
    sure = "Each always works." if war.settings.chemical else f"Each has a {rules.conventional}% chance of working."
    shares = [
        Share(
            "teams",
            "Special forces teams",
            "Each mission uses one up.",
            war.now.teams[side],
            amounts("teams"),
            frozenset() if war.settings.limited_intelligence else scouting,
        ),
        Share(
            "salvos", f"Salvos of {rules.salvo} missiles", sure, raids.salvos(war, side), amounts("salvos"), scouting
        ),
    ]
    reserve = {
        one.id: (
            f"{war.scenario.units[one.id].title}: {one.kind.role}, "
            f"lethality {strength(war, one, False, False).lethality:.0f}"
        )
        for one in war.divisions.values()
        if (one.side, one.state) == (side, "reserve")
    }
    theaters = {
        id: war.scenario.lists["campaigns"][id].title for id in war.campaigns if not campaigns.refusal(war, side, id)
    }
    landing = (
        "It is too late to land on the map." if landings.is_too_late(war) else "Marines must land next to the sea."
    )
    return Desk(
        "Special operations",
        "Missions are carried out at the end of the turn."
        + f" One reserve unit may be sent. {landing}" * bool(reserve),
        ("Airfields", "Ports and railways", "Rear areas", "Intelligence"),
        tuple(one for one in shares if one.total),
        "Kept",
        order,
        {"Cancel all missions": {}},
        Special,
        {name: given.get(name) for name in ("reserve", "campaign", "at") if reserve},
        {"reserve": reserve, "campaign": theaters},
    )


def desks(war: War, side: int) -> list[Desk]:
    offered = [*[_air(war, side)] * war.settings.air_campaign, *[_special(war, side)] * war.settings.special_operations]
    return [one for one in offered if one.shares or one.fields]
