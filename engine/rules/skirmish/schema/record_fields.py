"""What skirmish countries, units and markers carry."""

from typing import Annotated

from pydantic import Field

from engine.model.fields import CountryId, Declared, SideId, Unset
from engine.model.schema import STANCES, CampaignFields, PaintedLayer, Schema
from engine.model.triggers import CONDITIONS, EFFECTS
from engine.rules.skirmish.schema.settings import MOST_EXPERIENCE, Climate, Settings, TypeId

HEADQUARTERS = "headquarters"
DEPOT = "repair_depot"
YARD = "rebuilding_yard"
LAND = "country"
DMZ = "demilitarised"


class UnitFields(Declared):
    """What a unit carries."""

    type: TypeId = "light_tank"
    experience: int = Field(
        default=0,
        ge=0,
        le=MOST_EXPERIENCE,
        description="Each point adds to its chance to hit. Crews gain it in a campaign.",
        exclude_if=lambda experience: not experience,
    )


class CountryFields(Declared):
    """What a country carries."""

    alliance: Annotated[SideId | None, Unset("Neither")] = Field(
        default=None, title="Alliance, while neutral", description="The side that it joins if a line-up brings it in."
    )


class CountryMarker(Declared):
    """What a headquarters or a depot carries."""

    country: Annotated[CountryId | None, Unset("Whose land it is on")] = None


class AllianceMarker(Declared):
    """What a yard carries."""

    side: Annotated[SideId | None, Unset("Whose land it is on")] = Field(default=None, title="Alliance")


SCHEMA = Schema(
    settings=Settings,
    sight=True,
    environment=Climate,
    tables={"countries": CountryFields, "units": UnitFields},
    markers={HEADQUARTERS: CountryMarker, DEPOT: CountryMarker, YARD: AllianceMarker},
    layers={
        LAND: PaintedLayer("Country", "countries"),
        DMZ: PaintedLayer("Demilitarised zone", entries={"zone": "DMZ"}),
    },
    stances={
        "attack": "Guard the headquarters, follow the waypoints, then make for the enemy's headquarters.",
        "defend": "Guard the headquarters, and keep near it or else near the last waypoint.",
        "stay": STANCES["stay"],
    },
    reinforcements=True,
    entry_anywhere=True,
    campaign_fields=CampaignFields(experience=("experience",)),
    conditions=CONDITIONS,
    effects=EFFECTS,
    special_rules=True,
    turn_minutes=24 * 60,
    hidden_formations=True,
    hidden_minefields=True,
    leaders=(
        "An ace adds to his own unit's chance to hit, by his rating. A leader adds less, but to every friendly unit "
        "near him too."
    ),
)
