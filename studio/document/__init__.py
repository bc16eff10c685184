"""The open scenario: its history, its file, its problems and its picture."""
