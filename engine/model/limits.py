"""What Hexfront refuses, and how it says so."""

MAP_SIDE = 2_000
UNITS = 100_000
FORMATION_DEPTH = 32
OWN_TERRAIN_TYPES = 40
FILE_BYTES = 256 << 20
JSON_PARTS = 8_000_000
UNPACKED_BYTES = 1 << 30
PACK_ENTRIES = 10_000


class BadInput(Exception):
    """A file or request that cannot be used. The message names the cause and is fit to show to a designer."""


def check_map_size(columns: int, rows: int) -> None:
    if not (1 <= columns <= MAP_SIDE and 1 <= rows <= MAP_SIDE):
        raise BadInput(f"A map has 1 to {MAP_SIDE:,} hexes a side, but this one would be {columns:,} by {rows:,}.")


def check_unit_count(units: int) -> None:
    if units > UNITS:
        raise BadInput(f"A scenario holds at most {UNITS:,} units, but this one would have {units:,}.")
