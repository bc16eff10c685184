"""The computer players of a tactical game."""
