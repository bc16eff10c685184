"""The facts of each kind of event. Hexes are [column, row], and chances and most rolls are shares from 0 to 1."""

from typing import NotRequired

from typing_extensions import TypedDict

Coordinates = list[int]


class TurnFacts(TypedDict):
    """A turn begins."""


class InitiativeFacts(TypedDict):
    """Under standard command, a side is to act first. Only the umpire learns each side's mean agility."""

    first: str
    ratings: NotRequired[dict[str, float]]


class WeatherFacts(TypedDict):
    """A trigger, or the time of day or year, has changed the weather."""

    lighting: str
    precipitation: str
    ground: str
    wind: str
    wind_direction: int


class ShiftFacts(TypedDict):
    """A trigger changes the supply or the morale of a formation or, with none, of a side, by so many points."""

    side: str
    formation: NotRequired[str]
    points: int


class ObjectiveFacts(TypedDict):
    """A side takes an objective."""

    objective: str
    side: str
    at: Coordinates


class UnitFacts(TypedDict):
    """A unit and its hex, which is all there is to tell when it arrives, leaves or is revealed."""

    unit: str
    at: Coordinates


class LeaderFacts(UnitFacts):
    """A named "leader" or "ace" is lost with his unit."""

    name: str
    role: str


class MergeFacts(UnitFacts):
    """A unit's last piece joins another unit."""

    into: str


class ResupplyFacts(UnitFacts):
    """A unit's ammunition is restored."""

    chance: float
    roll: float


class MountFacts(UnitFacts):
    """A unit mounts or dismounts. After a `landing`, its helicopters leave."""

    mounted: bool
    landing: bool


class MinesFacts(UnitFacts):
    """A unit enters a minefield, and each piece rolls."""

    kills: int
    chance: float
    rolls: list[float]


class WorksFacts(UnitFacts):
    """A unit builds or clears works. Mines that are used up have no roll of their own."""

    works: str
    built: bool
    chance: NotRequired[float]
    roll: NotRequired[float]


class DestroyedFacts(UnitFacts):
    """A unit is gone, by "fire", "mines" or "morale", or because it was "cut off" or "drowned"."""

    cause: str


class AbandonFacts(UnitFacts):
    """A unit leaves behind vehicles that cannot move."""

    vehicles: int


class VehicleHit(TypedDict):
    """What befell one vehicle. It has no `section` if older damage has run its course."""

    section: NotRequired[str]
    type: str
    rolls: list[list[str | int]]
    """Each as what was rolled for, the roll and its result."""
    destroyed: bool


class DamageFacts(UnitFacts):
    """Under `vehicle_damage`, some of a unit's vehicles are hit, or their damage changes."""

    hits: list[VehicleHit]


class DispatchFacts(UnitFacts):
    """A unit is sent a new written order, and tests to adopt it."""

    duty: str
    morale: int
    modifiers: dict[str, int]
    needs: int
    roll: int
    passed: bool


class MoveFacts(TypedDict):
    """A unit moves or retreats. The enemy learns only the hexes that he can see."""

    unit: str
    path: list[Coordinates]


class ShakenFacts(TypedDict):
    """Losses cost a formation a point of morale."""

    formation: str
    morale: int
    chance: float
    roll: float


class ReorganiseFacts(TypedDict):
    """A formation spends the turn reorganising, and may regain a point of morale."""

    formation: str
    morale: int
    rallied: bool
    chance: float
    roll: float


class DeferFacts(TypedDict):
    """A formation puts off its activation, and may lose it."""

    formation: str
    passed_over: bool
    chance: float
    roll: float


class ShotRolls(TypedDict):
    """The shots of one weapon. In an assault they name their `unit` and `target`."""

    weapon: str
    basic: float
    hit: float
    rolls: list[list[float]]
    """Each is [hit roll] or, for a hit, [hit roll, kill chance, kill roll]. Low rolls succeed."""
    unit: NotRequired[str]
    target: NotRequired[str]


class FireFelt(TypedDict):
    """What a side learns of direct fire from a unit that it cannot see."""

    target: str
    at: Coordinates
    kills: int


class FireFacts(FireFelt):
    """A volley of direct fire. Only the firer's side learns the `cost`, and the `bonuses` of an ace or a leader."""

    unit: str
    origin: Coordinates
    auto: bool
    range: int
    front: bool
    misses: dict[str, int]
    chance: float
    shots: list[ShotRolls]
    cost: NotRequired[int]
    bonuses: NotRequired[dict[str, int]]


class ShellTest(TypedDict):
    """One gun's shells against one type of equipment."""

    type: str
    shells: int
    chance: float
    kills: int


class Victim(TypedDict):
    """A unit on which shells or bombs fell."""

    target: str
    tests: list[ShellTest]


class Harm(TypedDict):
    """What shells or bombs did to the units in a hex."""

    kills: int
    victims: list[Victim]


class Source(TypedDict):
    """A unit that fires, and its hex."""

    unit: str
    origin: Coordinates


class Aim(TypedDict):
    """Where shells were meant to fall, the test for scatter, and the movement points paid."""

    aimed: Coordinates
    scatter: float
    roll: float
    cost: int


class BombardFacts(Source, Aim, Harm):
    """Indirect fire lands `at` a hex. Each side learns only the parts that it can see."""

    at: Coordinates


class SmokeFacts(TypedDict):
    """Smoke appears, from "mortars", a "fire" or "shells". Only shells, which may fail, have the other facts."""

    at: Coordinates
    cause: str
    laid: NotRequired[bool]
    unit: NotRequired[str]
    origin: NotRequired[Coordinates]
    soft: NotRequired[int]
    roll: NotRequired[int]
    cost: NotRequired[int]


class MoraleCheck(TypedDict):
    """A unit's check in a round of an assault, which it fails by rolling more than it `needs`."""

    unit: str
    needs: int
    roll: int
    led: NotRequired[int]
    """How much of what it needs is a leader's doing."""


class PanicCheck(TypedDict):
    """The check of the "attacker" or the "defender" after taking losses in an assault."""

    side: str
    needs: int
    roll: int


class MeleeFacts(Source):
    """One round of an assault. `kills` are the defenders' losses, and `losses` the attacker's."""

    at: Coordinates
    round: int
    checks: list[MoraleCheck]
    shots: list[ShotRolls]
    kills: int
    losses: int
    panics: list[PanicCheck]


class AssaultFacts(UnitFacts):
    """An assault on the hex `at` is over."""

    won: bool


class LoiterFacts(TypedDict):
    """Air strikes are kept for a later turn."""

    strikes: int


class SortieFacts(TypedDict):
    """Whose air strike it is, which is all that a side learns if it sees no victim."""

    side: str
    aircraft: str


class NoTargetFacts(SortieFacts):
    """An air strike finds nothing to attack."""

    chance: float
    roll: float


class FlakFelt(SortieFacts):
    """What a side learns of flak from a unit that it cannot see: "missed", "disrupted" or "shot down"."""

    result: str


class FlakFacts(FlakFelt, Source):
    """A unit fires at an air strike as it passes over the hex `at`."""

    at: Coordinates
    range: int
    misses: dict[str, int]
    shots: list[ShotRolls]


class StrikeFacts(SortieFacts, Harm):
    """An air strike runs in from the hex `flight`, and bombs the hex `at`."""

    at: Coordinates
    flight: Coordinates
    mistaken: bool


EVENT_FACTS: dict[str, type] = {
    "turn": TurnFacts,
    "initiative": InitiativeFacts,
    "weather": WeatherFacts,
    "objective": ObjectiveFacts,
    "arrive": UnitFacts,
    "exit": UnitFacts,
    "flee": UnitFacts,
    "withdraw": UnitFacts,
    "revealed": UnitFacts,
    "supply": ShiftFacts,
    "morale": ShiftFacts,
    "minefield": UnitFacts,
    "leader_lost": LeaderFacts,
    "merge": MergeFacts,
    "resupply": ResupplyFacts,
    "mount": MountFacts,
    "mines": MinesFacts,
    "works": WorksFacts,
    "destroyed": DestroyedFacts,
    "abandon": AbandonFacts,
    "damage": DamageFacts,
    "dispatch": DispatchFacts,
    "move": MoveFacts,
    "retreat": MoveFacts,
    "shaken": ShakenFacts,
    "reorganise": ReorganiseFacts,
    "defer": DeferFacts,
    "fire": FireFacts,
    "bombard": BombardFacts,
    "smoke": SmokeFacts,
    "melee": MeleeFacts,
    "assault": AssaultFacts,
    "loiter": LoiterFacts,
    "no_target": NoTargetFacts,
    "flak": FlakFacts,
    "strike": StrikeFacts,
}
