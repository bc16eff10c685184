"""The computer players of a theater game."""
