"""What a spreadsheet would show: numbers in their formats, and the results of formulas. IronCalc works them out."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

Address = tuple[int, int]
"""A row and a column, from 1."""

_MAKES_ARRAYS = re.compile(r"\b(SEQUENCE|MAKEARRAY|RANDARRAY|EXPAND|REPT|LAMBDA)\(", re.IGNORECASE)
"""These can fill the memory from a single cell, so they are never worked out."""
_SCRATCH_CELL = (0, 1, 1)
"""The worksheet, row and column in which a number is put to be formatted."""
_MOST_DENOMINATOR_DIGITS = 4


def _new_model() -> Any:
    import ironcalc

    return ironcalc.create("sheet", "en", "UTC")


class NumberFormatter:
    """Shows numbers in a spreadsheet's formats, and remembers what it has shown."""

    def __init__(self) -> None:
        self._model: Any = None
        self._shown: dict[tuple[float, str], str] = {}

    def show(self, number: float, number_format: str) -> str:
        """A number as a format shows it, or "" if the format is not understood. A date is its serial number."""
        if (number, number_format) not in self._shown:
            self._shown[number, number_format] = self._format(number, number_format)
        return self._shown[number, number_format]

    def _format(self, number: float, number_format: str) -> str:
        if fraction := re.search(r"\?/(\?+)", number_format):
            digits = min(len(fraction[1]), _MOST_DENOMINATOR_DIGITS)
            return str(Fraction(number).limit_denominator(10**digits - 1))
        if self._model is None:
            self._model = _new_model()
        style = self._model.get_cell_style(*_SCRATCH_CELL)
        # IronCalc takes neither the mark of a language nor a part for text.
        style["num_fmt"] = re.sub(r"\[\$-[^\]]*\]|;@$", "", number_format)
        self._model.update_cell_with_number(*_SCRATCH_CELL, number)
        self._model.set_cell_style(*_SCRATCH_CELL, style)
        shown: str = self._model.get_formatted_cell_value(*_SCRATCH_CELL).strip()
        is_error = shown.startswith("#") or not any(map(str.isalnum, shown))
        return "" if is_error else shown


def _enter(model: Any, sheet: int, address: Address, value: object) -> None:
    if isinstance(value, bool):
        model.update_cell_with_bool(sheet, *address, value)
    elif isinstance(value, int | float):
        model.update_cell_with_number(sheet, *address, value)
    else:
        model.update_cell_with_text(sheet, *address, str(value))


def work_out(
    values: Mapping[str, Mapping[Address, object]], formulas: Mapping[str, Mapping[Address, str]]
) -> dict[str, dict[Address, object]]:
    """By worksheet, the result of each formula that has one. An error, such as #NAME?, is no result."""
    import ironcalc

    model = _new_model()
    results: dict[str, dict[Address, object]] = {name: {} for name in values}
    try:
        first_name, *other_names = values
        model.rename_sheet(0, first_name)
        for name in other_names:
            model.add_sheet(name)
        for sheet, name in enumerate(values):
            for address, value in values[name].items():
                _enter(model, sheet, address, value)
            for address, formula in formulas[name].items():
                safe_formula = "=NA()" if _MAKES_ARRAYS.search(formula) else formula
                model.update_cell_with_formula(sheet, *address, safe_formula)
        model.evaluate()
        for sheet, name in enumerate(values):
            for address in formulas[name]:
                if model.get_cell_type(sheet, *address) != ironcalc.CellType.ErrorValue:
                    results[name][address] = model.get_cell_value(sheet, *address)
    except ironcalc.WorkbookError:
        return {name: {} for name in values}
    return results
