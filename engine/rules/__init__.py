"""The rule systems, and the registry that names them."""
