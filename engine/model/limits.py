"""What Hexfront refuses, and how it says so."""

MEGABYTE = 1024 * 1024

MAP_SIDE = 2_000
"""In hexes."""
UNITS = 100_000
FORMATION_DEPTH = 32
OWN_TERRAIN_TYPES = 40
FILE_BYTES = 256 * MEGABYTE
JSON_PARTS = 8_000_000
"""The objects and lists in one file."""
UNPACKED_BYTES = 1024 * MEGABYTE
"""What a pack or a compressed layer may unpack to."""
PACK_ENTRIES = 10_000
UNDO_BYTES = 256 * MEGABYTE
"""The memory that an undo history may hold."""


class BadInput(Exception):
    """A file or request that cannot be used. The message names the cause and is fit to show to a designer."""


def failure_in_words(failure: BadInput | OSError | MemoryError) -> str:
    """What to tell a designer when his input, his disk or his machine's memory has stopped something."""
    if isinstance(failure, MemoryError):
        return "There is not enough memory for that. Close other programs, or try something smaller."
    if isinstance(failure, OSError):
        cause = failure.strerror or failure
        return f"{failure.filename}: {cause}." if failure.filename else f"The system refused: {cause}."
    return str(failure)


def check_map_size(columns: int, rows: int) -> None:
    if not (1 <= columns <= MAP_SIDE and 1 <= rows <= MAP_SIDE):
        raise BadInput(f"A map has 1 to {MAP_SIDE:,} hexes a side, but this one would be {columns:,} by {rows:,}.")


def check_unit_count(units: int) -> None:
    if units > UNITS:
        raise BadInput(f"A scenario holds at most {UNITS:,} units, but this one would have {units:,}.")


def check_formation_depth(depth: int) -> None:
    if depth > FORMATION_DEPTH:
        raise BadInput(f"Formations can be nested at most {FORMATION_DEPTH} deep.")


def check_terrain_type_count(types: int) -> None:
    if types > OWN_TERRAIN_TYPES:
        raise BadInput(f"A map can hold at most {OWN_TERRAIN_TYPES} terrain types of your own.")
