"""The operational rules at work: what each order and each turn does to the state."""
