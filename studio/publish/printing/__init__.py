"""Print and play: a whole game as the pages of one PDF."""
