"""Hexagonal maps of the Tiled editor, in and out."""
