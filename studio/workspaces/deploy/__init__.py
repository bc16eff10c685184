"""The Deploy workspace: placing units, and setting objectives, orders and the environment."""
