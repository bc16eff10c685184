"""The computer players of a skirmish game."""
