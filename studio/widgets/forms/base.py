"""What every editor in a form has in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.fields import Data, Spec
from engine.model.scenario import Scenario


@dataclass(frozen=True)
class Context:
    """What editors need to know of the scenario."""

    scenario: Callable[[], Scenario]
    pick_hex: Callable[[QWidget, str], Hex]
    """Lets the designer click a hex on the map, or raises `Cancelled`."""
    choices: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    """For some fields by name, the only values to offer, each with its title."""
    environment: Callable[[], Spec] = lambda: Spec("group")
    """What the ruleset's environment is made of."""
    shown_if: Mapping[str, Callable[[Data], object]] = field(default_factory=dict)
    """For some fields by name, whether they matter, given the values of their group. Other fields always do."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """For some fields by name, an explanation to show beneath them while they are set."""


def _no_scenario(*_: object) -> NoReturn:
    raise LookupError("This form has a field that needs a scenario.")


NO_SCENARIO = Context(_no_scenario, _no_scenario)
"""The context for a form of plain values."""


class _WheelGuard(QObject):
    """Keeps the wheel from a control that has no focus, so that scrolling a form changes none of its values."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


class Editor(QWidget):
    """Edits one field's plain JSON value. A value of the wrong kind is kept as it is until the designer changes it."""

    edited = Signal()
    wide = False
    """Whether it needs the form's whole width."""

    def __init__(self, spec: Spec, context: Context) -> None:
        super().__init__()
        self.spec = spec
        self.context = context
        self.value: Any = None
        self.standard: Any = None
        """If set, the values that a designer's changes are marked against."""
        self.mixed = False
        """Whether it stands for several records whose values differ."""
        self._overruled = False
        """Whether the designer has entered one value in place of those."""
        self._showing = False
        """Whether a value is being displayed, so that the widgets' signals are not the designer's doing."""
        self.setObjectName(spec.name)
        self.build()

    def build(self) -> None:
        """Make the widgets."""

    def display(self, value: Any) -> None:
        """Show a value in them."""

    def display_mixed(self, values: Sequence[Any]) -> None:
        """Show that the values differ. An editor that cannot goes on showing the first."""

    def set_value(self, value: Any) -> None:
        self.set_values([value])

    def set_values(self, values: Sequence[Any]) -> None:
        """Stand for several records at once. Where they differ, any value that is entered is an edit."""
        self.value = values[0]
        self.mixed = any(value != self.value for value in values[1:])
        self._overruled = False
        self._showing = True
        try:
            self.display(self.value)
            if self.mixed:
                self.display_mixed(values)
        finally:
            self._showing = False

    def commit(self, value: Any) -> None:
        """Take a value from the designer."""
        if not self._showing and (self.mixed or value != self.value):
            self.value = value
            self._overruled = self.mixed
            self.edited.emit()

    def overruled(self) -> Data:
        """What the designer has entered in place of differing values, under the name of its field."""
        return {self.spec.name: self.value} if self._overruled else {}

    def records(self) -> dict[str, Any]:
        """The records of the scenario's table that the field refers to, if it refers to one."""
        return self.context.scenario().table(self.spec.table) if self.spec.table else {}

    def lay(self, main: QWidget, *others: QWidget) -> None:
        """Lay out the control that takes the focus, with any others to its right."""
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(main, 1)
        for other in others:
            layout.addWidget(other)
        main.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        main.installEventFilter(_WheelGuard(main))
        main.setAccessibleName(self.spec.title or "Value")
        self.setFocusProxy(main)
