"""The true state of a tactical game: its units and its ground."""
