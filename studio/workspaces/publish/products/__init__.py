"""The things that a scenario can be published as: the choices for each, its preview, and its export."""
