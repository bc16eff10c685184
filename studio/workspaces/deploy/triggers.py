"""The lists of a scenario's triggers and variants, and the form that builds one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.model.fields import describe, references
from engine.model.scenario import Scenario
from engine.model.triggers import Trigger, Variant
from engine.model.wording import name_of, trigger_in_words, variant_in_words
from engine.play.design.trigger_checks import trigger_problems
from studio.document.document import Document
from studio.widgets.dialogs import dialog_around, resize_within_screen, run_dialog
from studio.widgets.forms.nested import Group
from studio.widgets.parts import column, label, row, scrolling
from studio.workspaces.deploy.cards import Card
from studio.workspaces.deploy.record_list import RecordList
from studio.workspaces.shared.records import shared_fields_context

_Happening = TypeVar("_Happening", Trigger, Variant)
_CLAUSE_LISTS = ("when", "any_of", "then", "otherwise")
_UNCHOSEN: tuple[Any, ...] = ({}, {"unless": {}})
_DIALOG_SIZE = QSize(960, 620)
_ABOUT_TRIGGERS = (
    "A trigger makes something happen during a game: a counter-attack when a town falls, or rain on turn 8."
)
_ABOUT_VARIANTS = "As a game begins, one variant is drawn by chance from each group: the reserve is late, or on time."


def _without_unchosen(value: Any, key: str = "") -> Any:
    """A form's values, less the conditions and effects whose kind has not been chosen."""
    if isinstance(value, dict):
        return {name: _without_unchosen(part, name) for name, part in value.items()}
    if isinstance(value, list) and key in _CLAUSE_LISTS:
        return [_without_unchosen(clause) for clause in value if clause not in _UNCHOSEN]
    return value


def _fault(document: Document, record: Trigger | Variant) -> str:
    """What is wrong with a trigger or a variant as it is being written, or nothing."""
    table = "triggers" if isinstance(record, Trigger) else "variants"
    draft = document.scenario
    draft = replace(draft, triggers=dict(draft.triggers), variants=dict(draft.variants))
    draft.table(table)[record.id] = record
    named = references(type(record), record.model_dump())
    if any(id not in draft.table(named_table) for named_table, id in named):
        return "Something is still to be chosen."
    if not record.then:
        return ""
    problems = trigger_problems(draft, document.ruleset.schema, document.staff)
    return next((problem.message for problem in problems if (problem.table, problem.id) == (table, record.id)), "")


def _run_editor(
    parent: QWidget,
    document: Document,
    record: _Happening,
    columns: tuple[tuple[str, ...], ...],
    in_words: Callable[[Scenario, _Happening], str],
) -> _Happening:
    """Edit some `columns` of fields side by side, under the sentence that they make. Raises `Cancelled`."""
    model = type(record)
    values = record.model_dump(mode="json")
    sentence = label(role="banner", wrap=True)
    fault = label(role="error", wrap=True)
    forms = [Group(describe(model).only(*names), shared_fields_context(document)) for names in columns]

    def edited() -> _Happening:
        entered = {name: form.value[name] for form in forms for name in form.editors}
        return model.model_validate(_without_unchosen(values | entered))

    def show_sentence() -> None:
        sentence.setText(in_words(document.scenario, edited()))
        fault.setText(_fault(document, edited()))

    for form in forms:
        form.set_value(values)
        form.edited.connect(show_sentence)
    show_sentence()
    pages = [scrolling(column(form, None, margin=6)) for form in forms]
    dialog = dialog_around(parent, model.__name__, column(sentence, row(*pages, spacing=14), fault))
    resize_within_screen(dialog, _DIALOG_SIZE, parent)
    run_dialog(dialog)
    return edited()


class TriggerList(RecordList[Trigger]):
    """Each trigger, by its name and its sentence."""

    table = "triggers"
    noun = "trigger"
    id_stem = "t"

    def card(self, record: Trigger) -> Card:
        return Card(record.id, record.title, trigger_in_words(self.document.scenario, record))

    def new_record(self, id: str) -> Trigger:
        return Trigger(id=id, name=f"Trigger {len(self.records()) + 1}")

    def run_editor(self, record: Trigger) -> Trigger:
        return _run_editor(self, self.document, record, (("name", "repeats", "when"), ("then",)), trigger_in_words)


def _draft_variant_in_words(scenario: Scenario, variant: Variant) -> str:
    """The sentence of a variant that is being edited, whose own weight counts towards its chance."""
    return variant_in_words(replace(scenario, variants=scenario.variants | {variant.id: variant}), variant)


class VariantList(RecordList[Variant]):
    """Each variant, with its chance and its group."""

    table = "variants"
    noun = "variant"
    id_stem = "x"

    def card(self, record: Variant) -> Card:
        scenario = self.document.scenario
        remark = f"In the group “{record.group}”."
        if record.known_to:
            remark += f" Only {name_of(scenario, 'sides', record.known_to)} is told."
        return Card(record.id, record.title, variant_in_words(scenario, record), remark)

    def new_record(self, id: str) -> Variant:
        """It joins the group of the selected variant, or else of the last."""
        variants = self.records()
        variant = Variant(id=id, name=f"Variant {len(variants) + 1}")
        if not variants:
            return variant
        neighbour = self.selected or variants[-1]
        return variant.but(group=neighbour.group, known_to=neighbour.known_to)

    def run_editor(self, record: Variant) -> Variant:
        columns = ("name", "group", "weight", "known_to"), ("then",)
        return _run_editor(self, self.document, record, columns, _draft_variant_in_words)


class TriggersPage(QWidget):
    """The triggers, above the variants."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.triggers = TriggerList(document, "Triggers")
        self.variants = VariantList(document, "Variants")
        self.variants.list.placeholder = _ABOUT_VARIANTS
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(self.triggers)
        self._layout.addWidget(self.variants)

    def refill(self) -> None:
        schema = self._document.ruleset.schema
        self.triggers.list.placeholder = _ABOUT_TRIGGERS if schema.effects else "These rules have no triggers."
        self.triggers.add_button.setEnabled(bool(schema.effects))
        self.variants.setVisible(schema.special_rules or bool(self._document.scenario.variants))
        for record_list in self.triggers, self.variants:
            record_list.refill()
            self._layout.setStretchFactor(record_list, record_list.share_of_room())
