"""Putting the open scenario under other rules."""

from PySide6.QtWidgets import QWidget

from engine.edit.edits import SetPart, together
from engine.model.words import distance
from engine.play.design.conversion import change_ruleset
from engine.play.ruleset import Ruleset
from studio.document.document import Document
from studio.widgets.dialogs import ask


def change_rules(window: QWidget, document: Document, ruleset: Ruleset) -> None:
    """Change the rules, once the designer has seen what would be lost and has settled the scale. Raises `Cancelled`."""
    conversion = change_ruleset(document.scenario, document.ruleset, ruleset)
    edits = [conversion.edit]
    lines = []
    if conversion.losses:
        lines = ["These would be lost, though Undo brings them back:", *conversion.losses, ""]
    if conversion.scale_warning:
        survey = document.board.survey
        rescale = f"Change, to {distance(ruleset.hex_metres)} a hex"
        keep_scale = f"Change, and keep {distance(survey.hex_metres)}"
        lines.append(conversion.scale_warning)
        if survey.earth:
            lines.append("With another scale, the map no longer has a place on Earth.")
        if ask(window, "Change the rules?", "\n".join(lines), rescale, keep_scale) == rescale:
            edits.append(SetPart("survey", survey.but(hex_metres=ruleset.hex_metres, earth=None)))
    elif lines:
        ask(window, "Change the rules?", "\n".join(lines).strip(), "Change")
    document.interrupted.emit()
    document.do("Change the rules", together(edits))
