"""The panel in which a sheet's countries are given sides and nations."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.formats.sheets.importing import ImportedForces
from engine.templates.catalogue import Nation
from studio.widgets.parts import label
from studio.workspaces.forces.sheets.drop_down import DropDown

_MOST_SHOWN = 100
_LONGEST_NAME = 40


class SidesPanel(QWidget):
    """A choice of side for each value of the side or country column, and of nation for each new country."""

    side_chosen = Signal(str, str)
    """A value in the sheet, and the id of its side, which is empty for a neutral."""
    nation_chosen = Signal(str, str)
    """A country's name, and the key of its nation, which is empty for none."""

    def __init__(self, nations: dict[str, Nation]) -> None:
        super().__init__()
        self._nations = nations
        self.boxes: dict[str, DropDown] = {}
        self.nation_boxes: dict[str, DropDown] = {}
        self._layout = QFormLayout(self)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)

    def show_sides(self, imported: ImportedForces) -> None:
        while self._layout.rowCount():
            self._layout.removeRow(0)
        self.boxes = {}
        self.nation_boxes = {}
        self._add_side_rows(imported)
        if self._nations:
            self._add_nation_rows(imported)

    def _add_side_rows(self, imported: ImportedForces) -> None:
        sides = zip(("First side", "Second side"), imported.forces.sides.values(), strict=False)
        offers = [(side.id, f"{position}: {side.title[:_LONGEST_NAME]}") for position, side in sides]
        offers.append(("", "Neutral"))
        for value, side_id in islice(imported.sides.items(), _MOST_SHOWN):
            box = DropDown(f"Side of {value}", offers, side_id)
            box.chosen.connect(partial(self.side_chosen.emit, value))
            self._layout.addRow(label(f"“{value[:_LONGEST_NAME]}” is on"), box)
            self.boxes[value] = box
        if not self.boxes:
            self._layout.addRow(label("Read a column as Side or Country to part the two sides.", "muted"))

    def _add_nation_rows(self, imported: ImportedForces) -> None:
        nations = self._nations
        offers = [("", "No nation")]
        offers += [(key, nations[key].title) for key in sorted(nations, key=lambda key: nations[key].title)]
        for id in imported.countries[:_MOST_SHOWN]:
            country = imported.forces.countries[id]
            box = DropDown(f"Nation of {country.title}", offers, country.nation)
            box.chosen.connect(partial(self.nation_chosen.emit, country.title))
            self._layout.addRow(label(f"{country.title[:_LONGEST_NAME]} has the templates of"), box)
            self.nation_boxes[country.title] = box
