"""The panels at which a player allots his aircraft, and plans his special operations."""

from engine.model.fields import Data
from engine.model.words import titled
from engine.play.aids import Amounts, Desk, Share
from engine.play.orders import Order
from engine.rules.theater.mechanics import air, air_staff, campaigns, landings, raids, weather
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.orders import MISSIONS, RAIDS, Allot, Sortie, Special
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Wing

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


def _wing(state: TheaterState, wing: Wing) -> Share:
    useless = (
        place
        for place, one in enumerate(MISSIONS)
        if air.is_grounded(state, wing) or not getattr(wing.kind, air.RATINGS[one])
    )
    note = f"{ratings(wing)}\nReadiness {wing.readiness}; {air.effectiveness(state, wing)}% effective now"
    title = state.scenario.lists["aircraft"][wing.id].title
    return Share(wing.id, title, note, wing.count, tuple(wing.allotted), frozenset(useless), wing.kind.picture)


def _air(state: TheaterState, side: int) -> Desk:
    def order(amounts: Amounts, _: Data) -> Order:
        return Allot(sorties=tuple(Sortie(aircraft=id, numbers=numbers) for id, numbers in amounts.items()))

    wings = state.air_force(side)
    rules = state.settings.air
    note = (
        f"Flying conditions are {titled(weather.flying(state)).lower()}. A type that all flies loses {rules.fatigue} "
        f"readiness, and each regains {rules.recovery} a turn. The allotment stands until you change it."
    )
    plans = {"The staff's plan": {wing.id: air_staff.suggest(state, wing) for wing in wings}, "Rest them all": {}}
    return Desk("Air operations", note, _MISSIONS, tuple(_wing(state, wing) for wing in wings), "Rest", order, plans)


def _special(state: TheaterState, side: int) -> Desk:
    def order(amounts: Amounts, fields: Data) -> Order:
        return Special.model_validate(dict(amounts) | fields)

    def amounts(kind: str) -> tuple[int, ...]:
        return (*given.get(kind, ()), *[0] * len(RAIDS))[: len(RAIDS)]

    given = state.now.special[side]
    rules = state.settings.special
    scouting = frozenset([RAIDS.index("intelligence")])
    sure = "Each always works." if state.settings.chemical else f"Each has a {rules.conventional}% chance of working."
    shares = [
        Share(
            "teams",
            "Special forces teams",
            "Each mission uses one up.",
            state.now.teams[side],
            amounts("teams"),
            frozenset() if state.settings.limited_intelligence else scouting,
        ),
        Share(
            "salvos", f"Salvos of {rules.salvo} missiles", sure, raids.salvos(state, side), amounts("salvos"), scouting
        ),
    ]
    reserve = {
        division.id: (
            f"{state.scenario.units[division.id].title}: {division.kind.role}, "
            f"lethality {strength(state, division, False, False).lethality:.0f}"
        )
        for division in state.divisions.values()
        if (division.side, division.state) == (side, "reserve")
    }
    theaters = {
        id: state.scenario.lists["campaigns"][id].title
        for id in state.campaigns
        if not campaigns.refusal(state, side, id)
    }
    landing = (
        "It is too late to land on the map." if landings.is_too_late(state) else "Marines must land next to the sea."
    )
    return Desk(
        "Special operations",
        "Missions are carried out at the end of the turn."
        + f" One reserve unit may be sent. {landing}" * bool(reserve),
        ("Airfields", "Ports and railways", "Rear areas", "Intelligence"),
        tuple(share for share in shares if share.total),
        "Kept",
        order,
        {"Cancel all missions": {}},
        Special,
        {name: given.get(name) for name in ("reserve", "campaign", "at") if reserve},
        {"reserve": reserve, "campaign": theaters},
    )


def desks(state: TheaterState, side: int) -> list[Desk]:
    offered = [
        *[_air(state, side)] * state.settings.air_campaign,
        *[_special(state, side)] * state.settings.special_operations,
    ]
    return [desk for desk in offered if desk.shares or desk.fields]
