"""The list of a scenario's triggers, and the form that builds one."""

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from engine.edit.edits import put, remove
from engine.model.fields import describe
from engine.model.records import fresh_ids
from engine.model.triggers import Trigger
from engine.model.wording import trigger_in_words
from studio.document.document import Document
from studio.widgets.dialogs import reporting
from studio.widgets.forms.dialog import fill_in
from studio.widgets.parts import button, configured, label, named, row
from studio.workspaces.shared.records import form_context, rule_choices

_ABOUT = "A trigger makes something happen during a game: a counter-attack when a town falls, or rain on turn 8."


class TriggerList(QWidget):
    """Each trigger in words, with buttons to add, edit and delete."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list = configured(named(QListWidget(), "Triggers"), wordWrap=True, spacing=3)
        self._about = label(role="muted", wrap=True)
        self.list.itemActivated.connect(lambda: self.edit())
        self._buttons = row(
            button("New…", self.add, "plus", primary=True), button("Edit…", self.edit), button("Delete", self._delete)
        )
        layout = QVBoxLayout(self)
        for part in self._about, self.list, self._buttons:
            layout.addWidget(part)

    def refill(self) -> None:
        scenario = self._document.scenario
        current_row = self.list.currentRow()
        has_triggers = bool(self._document.ruleset.schema.effects)
        self._about.setText(_ABOUT if has_triggers else "These rules have no triggers.")
        self._buttons.setEnabled(has_triggers)
        self.list.clear()
        for trigger in scenario.triggers.values():
            QListWidgetItem(f"{trigger.title}\n{trigger_in_words(scenario, trigger)}", self.list)
        self.list.setCurrentRow(min(max(current_row, 0), self.list.count() - 1))

    @property
    def _current(self) -> Trigger | None:
        triggers = list(self._document.scenario.triggers.values())
        index = self.list.currentRow()
        return triggers[index] if 0 <= index < len(triggers) else None

    def _fill_in(self, step_name: str, trigger: Trigger) -> None:
        """Open the form on a trigger, and store what comes back."""
        context = form_context(self._document, rule_choices(self._document))
        with reporting(self):
            edited = fill_in(self, "Trigger", describe(Trigger), trigger.model_dump(mode="json"), context, roomy=True)
            self._document.do(step_name, put("triggers", Trigger.model_validate(edited)))

    def add(self) -> None:
        triggers = self._document.scenario.triggers
        trigger = Trigger(id=next(fresh_ids(triggers, "t")), name=f"Trigger {len(triggers) + 1}")
        self._fill_in("New trigger", trigger)

    def edit(self, id: str = "") -> None:
        """Edit the trigger with an id or, if there is none such, the one that is selected."""
        trigger = self._document.scenario.triggers.get(id) or self._current
        if trigger:
            self._fill_in(f"Edit {trigger.title}", trigger)

    def _delete(self) -> None:
        if trigger := self._current:
            self._document.do(f"Delete {trigger.title}", remove("triggers", [trigger.id]))
