"""The panels at which a player allots his aircraft, and plans his special operations."""

from engine.model.fields import Data
from engine.model.words import titled
from engine.play.aids import Amounts, Desk, Share
from engine.play.orders import Order
from engine.rules.theater.mechanics import air, air_staff, campaigns, landings, raids, weather
from engine.rules.theater.mechanics.strengths import attack_strength
from engine.rules.theater.schema.orders import MISSIONS, RAIDS, Allot, Sortie, Special, padded
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division, Wing
from engine.rules.theater.view import unit_text

_MISSION_TITLES = (
    "Superiority",
    "Close support",
    "Airbases",
    "Supply lines",
    "Troops",
    "Tactical recce",
    "Deep recce",
    "Strategic recce",
)
_RAID_TITLES = "Airfields", "Ports and railways", "Rear areas", "Intelligence"


def _allot_order(amounts: Amounts, fields: Data) -> Order:
    return Allot(sorties=tuple(Sortie(aircraft=id, numbers=numbers) for id, numbers in amounts.items()))


def _special_order(amounts: Amounts, fields: Data) -> Order:
    return Special.model_validate(dict(amounts) | fields)


def _wing_share(state: TheaterState, wing: Wing) -> Share:
    grounded = air.is_grounded(state, wing)
    barred = frozenset(
        place for place, mission in enumerate(MISSIONS) if grounded or not getattr(wing.kind, air.RATINGS[mission])
    )
    condition = f"Readiness {wing.readiness}; {air.effectiveness(state, wing)}% effective now"
    note = f"{unit_text.aircraft_ratings(wing)}\n{condition}"
    title = state.scenario.lists["aircraft"][wing.id].title
    return Share(wing.id, title, note, wing.count, tuple(wing.allotted), barred, wing.kind.picture)


def _air_desk(state: TheaterState, side: int) -> Desk:
    wings = state.air_force(side)
    rules = state.settings.air
    note = (
        f"Flying conditions are {titled(weather.flying(state)).lower()}. A type that all flies loses {rules.fatigue} "
        f"readiness, and each regains {rules.recovery} a turn. The allotment stands until you change it."
    )
    return Desk(
        title="Air operations",
        note=note,
        columns=_MISSION_TITLES,
        shares=tuple(_wing_share(state, wing) for wing in wings),
        remainder="Rest",
        order=_allot_order,
        plans={"The staff's plan": {wing.id: air_staff.suggest(state, wing) for wing in wings}, "Rest them all": {}},
    )


def _raid_shares(state: TheaterState, side: int) -> tuple[Share, ...]:
    """A side's teams and its salvos, if it has any of each."""
    order = state.special_order(side)
    rules = state.settings.special
    intelligence = frozenset([RAIDS.index("intelligence")])
    teams = Share(
        id="teams",
        title="Special forces teams",
        note="Each mission uses one up.",
        total=state.now.teams[side],
        amounts=padded(order.teams, len(RAIDS)),
        barred=frozenset() if state.settings.limited_intelligence else intelligence,
    )
    salvos = Share(
        id="salvos",
        title=f"Salvos of {rules.salvo} missiles",
        note="Each always works."
        if state.settings.chemical
        else f"Each has a {rules.conventional}% chance of working.",
        total=raids.salvos_left(state, side),
        amounts=padded(order.salvos, len(RAIDS)),
        barred=intelligence,
    )
    return tuple(share for share in (teams, salvos) if share.total)


def _reserve_label(state: TheaterState, division: Division) -> str:
    lethality = attack_strength(state, division).lethality
    return f"{state.scenario.units[division.id].title}: {division.kind.role}, lethality {lethality:.0f}"


def _special_desk(state: TheaterState, side: int) -> Desk:
    free = [division for division in state.reserve(side) if not state.is_fixed(division)]
    reserve = {division.id: _reserve_label(state, division) for division in free}
    open_campaigns = {
        id: state.scenario.lists["campaigns"][id].title for id in state.campaigns if not campaigns.refusal(state, id)
    }
    note = "Missions are carried out at the end of the turn."
    fields = {}
    if reserve:
        note += " One reserve unit may be sent. "
        if landings.is_too_late(state):
            note += "It is too late to land on the map."
        else:
            note += "Marines must land next to the sea."
        fields = {name: state.now.special[side].get(name) for name in ("reserve", "campaign", "at")}
    return Desk(
        title="Special operations",
        note=note,
        columns=_RAID_TITLES,
        shares=_raid_shares(state, side),
        remainder="Kept",
        order=_special_order,
        plans={"Cancel all missions": {}},
        form=Special,
        fields=fields,
        choices={"reserve": reserve, "campaign": open_campaigns},
    )


def desks(state: TheaterState, side: int) -> list[Desk]:
    """The desks that are switched on, and at which a side has anything to decide."""
    offered = []
    if state.settings.air_campaign:
        offered.append(_air_desk(state, side))
    if state.settings.special_operations:
        offered.append(_special_desk(state, side))
    return [desk for desk in offered if desk.shares or desk.fields]
