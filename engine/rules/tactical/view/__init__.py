"""What a seat is shown of a tactical game."""
