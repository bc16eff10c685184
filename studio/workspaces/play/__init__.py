"""The Play workspace: test games."""
