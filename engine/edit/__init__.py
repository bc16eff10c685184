"""Undoable edits, and the operations that make them."""
