"""The tactical rules as a plug-in."""

from typing import ClassVar

from engine.model.fields import Data
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.play.commander.picture import Picture
from engine.play.depiction import Depiction
from engine.play.dice import Dice
from engine.play.endings import LITERAL_SCORING
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, Ruleset
from engine.play.views import Facts, View
from engine.rules.tactical.ai.picture import picture
from engine.rules.tactical.ai.player import choose_order
from engine.rules.tactical.ai.skills import SKILLS
from engine.rules.tactical.design.levers import LEVERS
from engine.rules.tactical.design.outfitting import outfit
from engine.rules.tactical.design.staff import TacticalStaff
from engine.rules.tactical.referee import TacticalReferee
from engine.rules.tactical.schema.events import EVENT_FACTS
from engine.rules.tactical.schema.orders import ORDERS
from engine.rules.tactical.schema.ratings import EquipmentFigures
from engine.rules.tactical.schema.record_fields import SCHEMA
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.view.depiction import depict
from engine.rules.tactical.view.explanations import explain
from engine.rules.tactical.view.narration import narrate
from engine.rules.tactical.view.view import TacticalView


class Tactical(Ruleset):
    """Platoons and single guns, at 250 metres a hex and five minutes a turn."""

    id = "tactical"
    title = "Tactical: platoons, 250 m a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    event_facts = EVENT_FACTS
    levers = LEVERS
    campaigns = True
    compares = "equipment"
    optional_rules: ClassVar[dict[str, str]] = {
        "advanced_command": "Advanced command",
        "simple_spotting": "Simple spotting",
        "simple_ammunition": "Simple ammunition",
        "written_orders": "Written orders",
        "vehicle_damage": "Vehicle damage",
        "literal_scoring": LITERAL_SCORING,
    }

    def referee(self, scenario: Scenario, dice: Dice) -> TacticalReferee:
        return TacticalReferee(TacticalState(scenario, dice))

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, TacticalView)
        return choose_order(view, decision, SKILLS[level], dice)

    def picture(self, view: View, decision: Decision, level: Level) -> Picture | None:
        assert isinstance(view, TacticalView)
        # Strikes come before a turn's orders, and only written orders are planned while the players set up.
        has_orders_to_give = view.turn > 0 or view.knowledge.field.settings.written_orders
        if decision.kind == "air" or not has_orders_to_give:
            return None
        return picture(view.knowledge, SKILLS[level])

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narrate(event, scenario)

    def explain(self, event: Event, scenario: Scenario) -> Facts:
        return explain(event, scenario)

    def depict(self, event: Event) -> Depiction:
        return depict(event)

    def staff(self, scenario: Scenario) -> TacticalStaff:
        return TacticalStaff(scenario)

    def rate(self, list_name: str, row: Data) -> Data:
        return EquipmentFigures.model_validate(row).rated().model_dump()

    def outfit(self, scenario: Scenario, formation: Formation, unit: Unit) -> Unit:
        return outfit(scenario, formation, unit)
