"""What a seat is shown of an operational game."""
