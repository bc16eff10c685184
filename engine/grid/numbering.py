"""The numbers printed on hexes."""

from engine.grid.hexes import Grid, Hex


def hex_number(grid: Grid, at: Hex) -> str:
    """Column then row, counted from 1 and padded alike: the top left hex is 0101."""
    digits = max(2, len(str(max(grid.columns, grid.rows))))
    return f"{at[0] + 1:0{digits}}{at[1] + 1:0{digits}}"
