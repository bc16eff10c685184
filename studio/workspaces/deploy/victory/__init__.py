"""The Victory page, and the editors of its goals and grades."""
