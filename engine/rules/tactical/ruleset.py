"""The tactical rules as a plug-in."""

from typing import ClassVar

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.ruleset import Level, Ruleset
from engine.play.views import View
from engine.rules.tactical.computer.player import choose_order
from engine.rules.tactical.declared import SCHEMA
from engine.rules.tactical.narration import narrate
from engine.rules.tactical.orders import ORDERS
from engine.rules.tactical.ratings import EquipmentFigures
from engine.rules.tactical.referee import TacticalReferee
from engine.rules.tactical.staff import TacticalStaff
from engine.rules.tactical.view import TacticalView


class Tactical(Ruleset):
    id = "tactical"
    title = "Tactical: platoons, 250 m a hex"
    revision = 1
    schema = SCHEMA
    orders = ORDERS
    optional_rules: ClassVar[dict[str, str]] = {"simple_spotting": "Simple spotting"}

    def referee(self, scenario: Scenario, dice: Dice) -> TacticalReferee:
        return TacticalReferee(scenario, dice)

    def computer_order(self, view: View, decision: Decision, level: Level, dice: Dice) -> Order:
        assert isinstance(view, TacticalView)
        return choose_order(view, level, dice)

    def narrate(self, event: Event, scenario: Scenario) -> str:
        return narrate(event, scenario)

    def staff(self, scenario: Scenario) -> TacticalStaff:
        return TacticalStaff(scenario)

    def rate(self, list_name: str, row: Data) -> Data:
        return EquipmentFigures.model_validate(row).rated().model_dump()
