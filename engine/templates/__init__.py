"""Tilesets and force templates, bundled and the designer's own."""
