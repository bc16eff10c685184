"""The computer players of an operational game."""
