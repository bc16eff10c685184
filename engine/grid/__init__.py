"""Hex geometry. Only this package knows the arithmetic of offset coordinates."""
