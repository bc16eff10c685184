"""Accounting for the features of a source that one map leaves out, because of its box or its options."""

import math
from collections.abc import Callable

from engine.formats.account import MOST_PLACES, Account, counted_noun, listed
from engine.formats.earth.boxes import Box
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.places import too_small
from engine.formats.earth.store import Census, Store
from engine.grid.hexes import Hex

_KEEP_NONE = -math.inf
"""Places have ranks below zero, so no other rank is above them all."""


def _leave_out(account: Account, noun: str, reason: str, terrain_counts: Census) -> None:
    account.leave_out_many(noun, reason, [str(identity) for identity in terrain_counts.first], terrain_counts.total)


def account_for_features(account: Account, store: Store, box: Box, options: EarthOptions, hex_metres: int) -> None:
    """Record the features that lie outside a box, that are too small for the map, or that are of no known kind."""
    _leave_out(account, "feature", "it lies outside the box", store.outside(box, MOST_PLACES))
    worst_kept = (
        ("road", ["road", "road_tunnel"], options.worst_road(hex_metres)),
        ("waterway", ["water", "water_tunnel"], options.worst_water(hex_metres)),
        ("railway", ["rail", "rail_tunnel"], options.worst_railway()),
        ("place", too_small(hex_metres), _KEEP_NONE),
    )
    for noun, kinds, worst in worst_kept:
        _leave_out(account, noun, "it is less than this map keeps", store.lesser(box, kinds, worst, MOST_PLACES))
    for shape, taken_for in ("line", options.other_lines), ("area", options.other_areas):
        unknown = store.lesser(box, [f"other_{shape}"], _KEEP_NONE, MOST_PLACES)
        if unknown.total and taken_for == "nothing":
            _leave_out(account, shape, "it is of no known kind", unknown)
            names = listed(unknown.first, unknown.total)
            account.doubt(f"Left out {counted_noun(unknown.total, shape)} of no known kind: {names}.")


def doubt_gaps(account: Account, store: Store, box: Box, hex_in: Callable[[Box], Hex]) -> None:
    """Raise a doubt for each incomplete feature that lies in the box, or whose place is not known."""
    for gap in store.gaps:
        if gap.box is None:
            account.doubt(gap.message)
            continue
        # A feature that runs due north or east has a box with no area, which would overlap nothing.
        shared = box.overlap(gap.box.grown(1e-6))
        if shared:
            account.doubt(gap.message, hex_in(shared))
