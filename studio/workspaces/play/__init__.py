"""The Play workspace: test games, matches and campaigns."""
