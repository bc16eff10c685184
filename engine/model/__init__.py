"""A scenario as plain data."""
