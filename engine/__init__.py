"""The Hexfront library."""
