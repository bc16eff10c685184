"""Pictures of a scenario, for other people. There are no widgets here."""
