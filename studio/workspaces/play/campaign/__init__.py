"""The campaign editor, and what players are shown between battles."""
