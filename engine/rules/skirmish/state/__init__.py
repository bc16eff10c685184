"""The true state of a skirmish game: its units and its ground."""
