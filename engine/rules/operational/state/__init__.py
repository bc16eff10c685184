"""The true state of an operational game: its units and its ground."""
