"""Reading text as people really save it, and writing files so that nothing is lost."""
