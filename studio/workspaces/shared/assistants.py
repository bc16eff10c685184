"""Asking what one of a ruleset's assistants should do."""

import random

from PySide6.QtWidgets import QWidget

from engine.edit.edits import Edit
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.model.schema import defaults
from engine.play.assistants import Assistant
from studio.widgets.dialogs import wait_for, warn
from studio.widgets.forms.base import Context
from studio.widgets.forms.dialog import edit_in_dialog


def run_assistant(parent: QWidget, assistant: Assistant, context: Context, verb: str = "OK") -> Edit:
    """Ask an assistant's questions, and return the edit that it makes of the answers.

    Answers that are refused come back to be corrected. Raises `Cancelled`.
    """
    scenario = context.scenario()
    seed = random.randrange(1, 1_000_000)
    answers = defaults(assistant.form) | assistant.answers(scenario)

    def work(progress: object) -> Edit:
        return assistant.edit(scenario, answers, seed)

    while True:
        answers = edit_in_dialog(
            parent, assistant.title, describe(assistant.form), answers, context, verb, assistant.help
        )
        try:
            return wait_for(parent, f"{assistant.title}…", work)
        except BadInput as refusal:
            warn(parent, assistant.title, str(refusal))
