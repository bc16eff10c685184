"""The tools of the Deploy workspace."""
