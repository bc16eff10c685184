"""The true state of a theater game: its units and its ground."""
