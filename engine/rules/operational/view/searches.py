"""Lists of a country's units for a player to step through."""

from collections.abc import Callable

from engine.model.words import titled
from engine.rules.operational.mechanics import sea_transport, unit_actions
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.schema.orders import UnitAction
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_ROLES = "combat", "support", "artillery", "ship", "supply"
_ABILITIES: dict[str, Callable[[Definition], bool]] = {
    "recon": lambda kind: "recon" in kind.abilities,
    "shock": lambda kind: kind.shock > 0,
    "anti-shock": lambda kind: kind.anti_shock > 0,
    "detachments": lambda kind: "detachment" in kind.abilities,
    "bridge repair": lambda kind: "repair" in kind.abilities,
    "bridge building": lambda kind: "build" in kind.abilities,
    "flak": lambda kind: kind.flak is not None,
    "anti-partisan": lambda kind: kind.anti_partisan is not None,
    "bombardment": lambda kind: kind.guns is not None and kind.guns.bombard is not None,
    "interdiction": lambda kind: kind.guns is not None and kind.guns.interdicts,
}


def _by_need(state: OperationalState, country: str, units: list[Regiment]) -> dict[str, list[Regiment]]:
    """The units that may want an order. These lists are offered even when they are empty."""
    stocks = state.now.stocks[country]

    def able_to(action: UnitAction) -> list[Regiment]:
        return [regiment for regiment in units if not unit_actions.refusal(state, regiment, action)]

    mobile = [regiment for regiment in units if regiment.ops and not state.is_fixed(regiment)]
    lists = {
        "Not yet moved": [regiment for regiment in mobile if not regiment.moved and not regiment.skipped],
        f"Can take trucks ({stocks['trucks']} left)": able_to("truck"),
        f"Can take a train ({stocks['trains']} left)": able_to("rail"),
    }
    if state.allotment(country).ships:
        title = f"Can go by sea ({sea_transport.ships_left(state, country)} left)"
        lists[title] = [regiment for regiment in units if sea_transport.voyages(state, regiment)]
    depleted = able_to("replace")
    for pool in "infantry", "mechanised":
        title = f"Can take {pool} steps ({stocks[pool]} left)"
        lists[title] = [regiment for regiment in depleted if regiment.kind.replacements == pool]
    lists["Out of supply"] = [regiment for regiment in units if not regiment.supplied]
    return lists


def _by_type(units: list[Regiment]) -> dict[str, list[Regiment]]:
    """The units of each class, and those of it that have each ability. Empty lists are left out."""
    lists = {}
    for role in _ROLES:
        members = [regiment for regiment in units if regiment.kind.role == role]
        lists[f"{titled(role)} units"] = members
        for ability, has_it in _ABILITIES.items():
            lists[f"{titled(role)}: {ability}"] = [regiment for regiment in members if has_it(regiment.kind)]
    return {title: members for title, members in lists.items() if members}


def searches(state: OperationalState, country: str) -> dict[str, list[str]]:
    """The ids in each list, by its title, for a country of the side in turn."""
    units = [regiment for regiment in state.forces[state.now.side] if regiment.country == country]
    lists = _by_need(state, country, units) | _by_type(units)
    return {title: [regiment.id for regiment in members] for title, members in lists.items()}
