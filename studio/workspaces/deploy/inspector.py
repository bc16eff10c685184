"""The Deploy workspace's forms: for whatever is selected, and for the environment."""

from PySide6.QtWidgets import QLabel, QWidget

from engine.edit.edits import SetPart
from engine.model.fields import describe
from engine.model.records import About, Formation
from engine.model.words import titled
from studio.document.document import Document
from studio.widgets.forms.nested import Group
from studio.widgets.parts import FactSheet, WidgetHolder, column, label
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.shared.record_form import RecordForm
from studio.workspaces.shared.records import form_context, shared_fields_context
from studio.workspaces.shared.refs import Ref

_HELP = (
    "Select a unit or a whole formation in the list, then click the map to place it.\n\n"
    "When the computer plays a side, it follows the orders and waypoints that you give a formation. One without any is"
    " its commander's to use as he sees fit."
)
_OBJECTIVE_FIELDS = ("name", "value", "owner", "neutral", "at", "worth")
_MARKER_FIELDS = ("name", "at")
_TIME_FIELDS = ("turns", "first", "calendar")


def _task_in_words(document: Document, formation: Formation) -> str:
    """What the computer will do with a formation."""
    commander = document.scenario.commander(formation.id)
    if commander is None:
        return "The computer's commander will use it as his plan needs."
    explanation = document.ruleset.schema.stances.get(commander.orders.stance or "", "")
    return explanation if commander.id == formation.id else f"It has the orders of {commander.title}: {explanation}"


class Inspector(WidgetHolder):
    """Holds the forms for the selection, and fills `report`, which the workspace puts below them."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__()
        self._document = document
        self._selection = selection
        self.report = FactSheet()
        self._shown: list[Ref] | None = None
        """The selection that the forms are for. They follow its records by themselves."""
        self._task: QLabel | None = None
        """What the selected formation's orders mean, while just one is selected."""

    def forget(self) -> None:
        """Make the forms again at the next refresh, even if the selection is the same."""
        self._shown = None

    def shows_selection(self) -> bool:
        return self._shown == self._selection.refs

    def refresh(self) -> None:
        if not self.shows_selection():
            self._shown = self._selection.refs
            self._task = None
            self.hold(column(*self._forms()))
        if self._task and (formations := self._selection.formations):
            self._task.setText(_task_in_words(self._document, formations[0]))
        unit_ids = self._selection.ids("units")
        if len(unit_ids) == 1:
            self.report.show_facts(self._document.staff.report(self._document.scenario.units[unit_ids[0]]))
        else:
            self.report.show_facts([])

    def _forms(self) -> list[QWidget]:
        document = self._document
        selection = self._selection
        if ids := selection.ids("objectives"):
            return [label("Objective", "title"), RecordForm(document, "objectives", ids, _OBJECTIVE_FIELDS)]
        if ids := selection.ids("markers"):
            kind = document.scenario.markers[ids[0]].kind
            return [label(titled(kind), "title"), RecordForm(document, "markers", ids, _MARKER_FIELDS)]
        parts: list[QWidget] = []
        if ids := selection.ids("units"):
            parts += self._unit_forms(ids)
        if formations := selection.formations:
            parts += self._formation_forms(formations)
        return parts or [label(_HELP, "muted", wrap=True)]

    def _unit_forms(self, ids: list[str]) -> list[QWidget]:
        document = self._document
        title = document.scenario.units[ids[0]].title if len(ids) == 1 else f"{len(ids)} units"
        fields = ["facing", "leader"] if document.ruleset.schema.facing else ["leader"]
        return [label(title, "title", wrap=True), RecordForm(document, "units", ids, fields)]

    def _formation_forms(self, formations: list[Formation]) -> list[QWidget]:
        document = self._document
        title = formations[0].title if len(formations) == 1 else f"{len(formations)} formations"
        ids = [formation.id for formation in formations]
        fields = ["orders"]
        if document.ruleset.schema.reinforcements:
            fields.append("arrival")
        if document.ruleset.schema.setup_zones:
            fields.append("setup_zone")
        fields += ["fixed", "hidden"]
        orders = RecordForm(document, "formations", ids, fields, ruleset_fields=False)
        ratings = RecordForm(document, "formations", ids, fields=[])
        parts: list[QWidget] = [label(title, "title", wrap=True)]
        if len(formations) == 1:
            self._task = label(role="muted", wrap=True)
            parts.append(self._task)
        return [*parts, orders, ratings]


class EnvironmentForm(WidgetHolder):
    """The forms for the game's length and date, and for whatever the ruleset's environment has, such as weather."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.rebuild()

    def rebuild(self) -> None:
        """Make the forms for the open scenario's rules."""
        document = self._document
        self._time = Group(describe(About).only(*_TIME_FIELDS), shared_fields_context(document))
        self._time.edited.connect(self._take_time)
        self._weather = Group(describe(document.ruleset.schema.environment), form_context(document))
        self._weather.edited.connect(self._take_weather)
        heading = (
            label("Weather", "section") if self._weather.editors else label("These rules have no weather.", "muted")
        )
        self.hold(column(self._time, heading, self._weather))

    def _take_time(self) -> None:
        self._document.do("Change the length or date", SetPart("about", About.model_validate(self._time.value)))

    def _take_weather(self) -> None:
        self._document.do("Change the environment", SetPart("environment", self._weather.value))

    def refresh(self) -> None:
        scenario = self._document.scenario
        self._time.set_value(scenario.about.model_dump(mode="json"))
        self._weather.set_value(scenario.environment)
