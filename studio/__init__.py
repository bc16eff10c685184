"""Everything a person sees: the window, the pictures and the command line."""
