"""The Balance workspace."""
