"""The commands that raise, load and save a whole order of battle."""

import random
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.edit.edits import together
from engine.edit.forces import adopt_forces, forces_lost
from engine.formats import files
from engine.formats.scenarios import OrderOfBattle
from engine.model.fields import Spec
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.widgets.commands import Command
from studio.widgets.dialogs import ask, file_to_open, file_to_save, wait_for
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.shared.deleting import agree_to_loose_ends
from studio.workspaces.shared.records import form_context

_LARGEST_BUDGET = 10_000_000
_LARGEST_SEED = 999_999_999
_RANDOM_NOTE = (
    "Each country's force is drawn from its nation's templates, and added to any that it has. 0 adds nothing."
)
_REPLACING_WARNING = (
    "Both sides' forces will be replaced, with their places, orders and equipment, and so will the sides,"
    " their briefings, the countries and the seats. Undo brings them back."
)


def forces_for(scenario: Scenario, content: files.Content) -> Scenario:
    """The forces in an order of battle. Raises `BadInput` unless it is one, and for the scenario's rules."""
    if not isinstance(content, OrderOfBattle) or content.forces.ruleset != scenario.ruleset:
        raise BadInput(f"Those forces are not for the {scenario.ruleset} rules, which this scenario uses.")
    return content.forces


class OrderOfBattleCommands:
    """These work from any workspace. `show_forces` is called when one has changed the forces."""

    def __init__(
        self, window: QWidget, document: Document, file_actions: FileActions, show_forces: Callable[[], None]
    ) -> None:
        self._window = window
        self._document = document
        self._file_actions = file_actions
        self._show_forces = show_forces

    def commands(self) -> list[Command]:
        return [
            Command("random_forces", "Random forces…", self._raise_at_random, icon="dice-5-outline", menu="Generate/1"),
            Command("load_forces", "Use another order of battle…", self._load, menu="File/3"),
            Command("save_forces", "Save the order of battle alone…", self._save, menu="File/3"),
        ]

    def _ask_for_budgets(self) -> tuple[dict[str, int], int]:
        """Each country's points, and a seed. Raises `Cancelled`."""
        document = self._document
        countries = {f"budget{index}": country for index, country in enumerate(document.scenario.countries.values())}
        fields = [
            Spec("whole", field, f"Points for {country.title[:30]}", low=0, high=_LARGEST_BUDGET)
            for field, country in countries.items()
        ]
        fields.append(Spec("whole", "seed", "Seed", low=0, high=_LARGEST_SEED))
        spec = Spec("group", fields=tuple(fields))
        suggested = dict.fromkeys(countries, document.ruleset.usual_budget)
        suggested["seed"] = random.randrange(1, 10_000)
        context = form_context(document)
        answers = edit_in_dialog(self._window, "Random forces", spec, suggested, context, "Raise them", _RANDOM_NOTE)
        budgets = {country.id: answers[field] for field, country in countries.items()}
        return budgets, answers["seed"]

    def _raise_at_random(self) -> None:
        scenario = self._document.scenario
        ruleset = self._document.ruleset
        budgets, seed = self._ask_for_budgets()
        edit = wait_for(self._window, "Raising forces…", lambda _: ruleset.forces_to_budget(scenario, budgets, seed))
        self._document.do("Random forces", edit)
        self._show_forces()

    def _load(self) -> None:
        scenario = self._document.scenario
        path = file_to_open(self._window, "Use another order of battle", "Orders of battle and scenarios (*.json)")
        content = wait_for(self._window, f"Opening {path.name}…", lambda _: files.load_as(OrderOfBattle, path))
        forces = forces_for(scenario, content)
        if scenario.units:
            ask(self._window, "Replace the forces?", _REPLACING_WARNING, "Replace")
        # Forces from a whole scenario are still on its map. Saving them as an order of battle takes them off.
        unplaced = files.from_bytes(files.to_bytes(OrderOfBattle(forces)))
        lost = forces_lost(scenario, forces, by_name=True)
        tidying = agree_to_loose_ends(self._window, self._document, lost, "Replace")
        adoption = adopt_forces(scenario, forces_for(scenario, unplaced))
        self._document.do("Use another order of battle", together([tidying, adoption]))
        self._show_forces()

    def _save(self) -> None:
        name = self._file_actions.suggested_name()
        kinds = "Orders of battle (*.oob.json)"
        path = file_to_save(self._window, "Save the order of battle", name, kinds, ".oob.json")
        self._file_actions.write(OrderOfBattle(self._document.scenario), path)
