"""The commands that place many units at once, or take them off the map."""

import random
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.edit.edits import Edit, remove, together
from engine.edit.forces import lift
from engine.edit.objectives import objectives_from_orders
from engine.generate.deployment import deploy_units
from engine.model.fields import Spec
from engine.model.limits import BadInput
from engine.model.records import Zone
from studio.document.document import Document
from studio.widgets.commands import Command
from studio.widgets.dialogs import wait_for
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.shared.deleting import agree_to_loose_ends
from studio.workspaces.shared.records import form_context

_ZONE_FORM = Spec("group", fields=(Spec("reference", "zone", "Zone", table="zones"),))
_DEFENDER_FORM = Spec(
    "group", fields=(Spec("reference", "defender", "Defending side", unset="Neither: both advance", table="sides"),)
)
_DEFENDER_NOTE = (
    "Every unit is placed afresh and given new orders. A defender holds what it has and, unless there are goals"
    " already, the attacker must take it."
)


class DeployCommands:
    """`show_deployment` is called when a command that works from any workspace has changed it."""

    def __init__(
        self, window: QWidget, document: Document, selection: Selection, show_deployment: Callable[[], None]
    ) -> None:
        self._window = window
        self._document = document
        self._selection = selection
        self._show_deployment = show_deployment

    def in_workspace(self) -> list[Command]:
        """The commands that work only in Deploy."""
        document = self._document
        selection = self._selection
        return [
            Command(
                "deploy_selected",
                "Place the selected units for me",
                self._deploy_selected,
                "A",
                icon="auto-fix",
                menu="Edit/5",
                enabled=lambda: selection.unit_ids,
            ),
            Command(
                "deploy_in_zone",
                "Place them in a zone…",
                self._deploy_in_zone,
                "Z",
                icon="texture-box",
                menu="Edit/5",
                enabled=lambda: selection.unit_ids and document.board.zones,
            ),
            Command(
                "lift",
                "Take the selection off the map",
                self._lift_selected,
                "Del",
                menu="Edit/5",
                enabled=lambda: selection.refs,
            ),
            Command("lift_all", "Take every unit off the map", self._lift_all, menu="Edit/5"),
            Command(
                "from_orders",
                "Add objectives where orders end",
                self._add_objectives_from_orders,
                menu="Edit/6",
                enabled=lambda: document.ruleset.schema.objectives,
            ),
        ]

    def anywhere(self) -> list[Command]:
        """The commands that work from any workspace."""
        return [
            Command(
                "random_deployment",
                "Deploy everything…",
                self._deploy_all,
                icon="dice-5-outline",
                menu="Generate/1",
                help="Place every unit, give every formation orders, and add whatever else the rules need on the map.",
            )
        ]

    def _deploy_selected(self, zone: Zone | None = None) -> None:
        scenario = self._document.scenario
        ruleset = self._document.ruleset
        units = self._selection.placeable_units

        def deploy(progress: object) -> Edit:
            return deploy_units(scenario, ruleset.staff(scenario), units, zone)

        self._document.do("Deploy the selection", wait_for(self._window, "Deploying…", deploy))
        self._selection.reveal()

    def _deploy_in_zone(self) -> None:
        zones = self._document.board.zones
        suggested = {"zone": next(iter(zones))}
        answers = edit_in_dialog(
            self._window, "Place in a zone", _ZONE_FORM, suggested, form_context(self._document), "Place"
        )
        self._deploy_selected(zones[answers["zone"]])

    def _deploy_all(self) -> None:
        scenario = self._document.scenario
        ruleset = self._document.ruleset
        seed = random.randrange(1_000_000)
        if not scenario.units:
            raise BadInput("There are no units to deploy. Build the forces first.")
        context = form_context(self._document)
        answers = edit_in_dialog(
            self._window, "Deploy everything", _DEFENDER_FORM, {"defender": None}, context, "Deploy", _DEFENDER_NOTE
        )
        defender = answers["defender"]

        def deploy(progress: object) -> Edit:
            deployment = ruleset.random_deployment(scenario, seed, mirror=False, defender=defender)
            if defender is None or scenario.goals:
                return deployment
            deployed = scenario.copy()
            deployment.apply(deployed)
            return together([deployment, ruleset.attack_goals(deployed, scenario.enemy_of(defender))])

        self._document.do("Deploy everything", wait_for(self._window, "Deploying…", deploy))
        self._show_deployment()

    def _lift_selected(self) -> None:
        removals = [remove(table, self._selection.ids(table)) for table in ("objectives", "markers")]
        objectives = [("objectives", id) for id in self._selection.ids("objectives")]
        tidying = agree_to_loose_ends(self._window, self._document, objectives)
        self._document.do("Take off the map", together([tidying, lift(self._selection.units), *removals]))

    def _lift_all(self) -> None:
        self._document.do("Take every unit off the map", lift(self._document.scenario.units.values()))

    def _add_objectives_from_orders(self) -> None:
        document = self._document
        document.do("Objectives from orders", objectives_from_orders(document.scenario, document.ruleset.schema))
