"""Divisions on 25 km hexes, with orders that both sides plot and that are resolved together."""
