"""The `hexfront` command."""
