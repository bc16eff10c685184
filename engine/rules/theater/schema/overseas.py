"""What the designer sets beyond the map: campaigns and convoys."""

from typing import Annotated, Literal

from pydantic import Field

from engine.model.fields import Declared, RefersTo, Sheet, SideId, Unset, number, percent

CampaignId = Annotated[str, RefersTo("campaigns")]
_Chance = Annotated[float, Field(ge=-100, le=100)]


class Influence(Declared):
    """What the result of another campaign adds to a side's chance in this one."""

    campaign: CampaignId = ""
    won: _Chance = Field(default=0, title="If won")
    lost: _Chance = Field(default=0, title="If lost")


class Prospect(Declared):
    """One side's chance of winning one campaign."""

    chance: Annotated[float, Field(ge=0, le=100)] = Field(default=2, title="Chance of victory a turn (%)")
    by_forces: bool = Field(default=False, title="Multiply it by its lethality there, over the enemy's")
    force: int = number(0, "Lethality of its default forces", 0, 99_999, "Players never see them.")
    most: int = percent(100, "Greatest chance")
    influences: Annotated[tuple[Influence, ...], Sheet()] = Field(default=(), title="Points added by other campaigns")


class Campaign(Declared):
    """A struggle beyond the map, which is settled by a roll each turn."""

    state: Literal["unattacked", "contested", "first", "second"] = Field(
        default="contested",
        title="Starts",
        description="Unattacked, it begins when the first side sends a unit. First and second are the winning side.",
    )
    opened_by: tuple[CampaignId, ...] = Field(default=(), title="It opens once the first side wins any of")
    reserves: bool = Field(default=True, title="It accepts theater reserves")
    morale: int = number(5, "Morale lost by the loser", 0, 999)
    contested_loss: int = percent(0, "Convoy losses while contested")
    lost_loss: int = percent(10, "Convoy losses once lost")
    first: Prospect = Field(default=Prospect(), title="The first side")
    second: Prospect = Field(default=Prospect(), title="The second side")


class Convoy(Declared):
    """Supplies that come by sea, perhaps with reinforcements."""

    side: Annotated[SideId | None, Unset("Not chosen")] = None
    turn: int = number(5, "Arrives on turn", 1, 999)
    supplies: int = number(100, "Supplies", 0, 99_999)
