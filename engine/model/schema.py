"""What a ruleset declares about its data. Forms, checks and templates are driven by this alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.model.fields import Data, Declared, describe, referenced_tables
from engine.model.records import Marker, Record
from engine.model.scenario import Scenario

STAY = "stay"
STANCES = {
    "attack": "Follow the waypoints, then seize the objectives that the enemy holds.",
    "defend": "Hold the last waypoint, or else the starting position, and retake nearby objectives.",
    STAY: "Stay where you are, and fight from there.",
}


@dataclass(frozen=True)
class PaintedLayer:
    """A layer that the designer paints with the ids of a table, or else with fixed `entries`, each with its title."""

    title: str
    table: str = ""
    entries: Mapping[str, str] = field(default_factory=dict)

    def titles(self, scenario: Scenario) -> Mapping[str, str]:
        """The title of each id that the layer can be painted with."""
        if not self.table:
            return self.entries
        return {id: record.title for id, record in scenario.table(self.table).items()}


@dataclass(frozen=True)
class CampaignFields:
    """The fields that matter as a ruleset's forces go from one battle of a campaign to the next."""

    replacements: tuple[str, ...] = ("carry_over", "replacement")
    """The keys that lead to the setting for the percentage of losses that is made good. A chapter may override it."""
    experience: tuple[str, ...] = ("morale",)
    """The fields of formations and units that improve with battle. Players are told when one has changed."""
    local: tuple[str, ...] = ()
    """The fields of formations and units that say what part they have in one scenario, such as how they arrive.

    A veteran takes these from whoever stood in his place. Hexes, and references to anything but equipment, always are.
    """
    local_to_sides: tuple[str, ...] = ()
    """The fields of sides and countries that are for one battle only. A random battle that follows has the defaults."""
    local_lists: tuple[str, ...] = ()
    """The lists, such as convoys, that are for one battle only. A random battle that follows has them empty."""
    stocks: str = ""
    """What the `stocks` of its referee are, as the heading of a table. With none, it has no stocks."""


@dataclass(frozen=True)
class Schema:
    """The models of a ruleset's data, and which of the shared features it has.

    Every field of a model needs a default, so that a new record can be made blank.
    """

    settings: type[Declared] = Declared
    environment: type[Declared] = Declared
    tables: Mapping[str, type[Declared]] = field(default_factory=dict)
    """What the records of `sides`, `countries`, `formations`, `units` and `objectives` carry."""
    lists: Mapping[str, type[Declared]] = field(default_factory=dict)
    markers: Mapping[str, type[Declared]] = field(default_factory=dict)
    layers: Mapping[str, PaintedLayer] = field(default_factory=dict)
    stances: Mapping[str, str] = field(default_factory=lambda: STANCES)
    """The orders that a formation can be given, each with its explanation."""
    objectives: bool = True
    facing: bool = False
    sight: bool = False
    """Whether its staff traces lines of sight."""
    reinforcements: bool = False
    entry_anywhere: bool = False
    """Whether a reinforcement's entry hex may be away from the map's edge."""
    setup_zones: bool = False
    campaign_fields: CampaignFields = CampaignFields()
    conditions: tuple[str, ...] = ()
    """The conditions that its triggers can use, from `engine.model.triggers`."""
    effects: tuple[str, ...] = ()
    """The effects that its triggers can use."""
    special_rules: bool = False
    """Whether its referee has a `trigger_host`, and so takes goals, variants, fixed formations and the like."""
    turn_minutes: int = 24 * 60
    """How long a turn lasts, unless a scenario's calendar says otherwise."""
    supply_lines: bool = False
    """Whether its units can be out of supply."""
    hidden_formations: bool = False
    hidden_minefields: bool = False
    leaders: str = ""
    """What a named leader or ace does, in a sentence or two. With none, its units cannot have one."""

    def model(self, table: str, record: Record | None = None) -> type[Declared]:
        """The model of a record's `data`."""
        if isinstance(record, Marker):
            return self.markers.get(record.kind, Declared)
        return self.tables.get(table) or self.lists.get(table) or Declared

    def unit_lists(self) -> set[str]:
        """The lists, such as equipment, whose rows serve only the units that refer to them."""
        return referenced_tables(describe(self.model("units"))) & self.lists.keys()

    def blank(self, table: str) -> Data:
        """The `data` of a new record in a table."""
        return defaults(self.model(table))


def defaults(model: type[Declared]) -> Data:
    """A model's defaults, all written out, so that a later change of default never changes a stored scenario."""
    return model().model_dump(mode="json")
