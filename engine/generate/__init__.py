"""Seeded random maps, forces and deployments. The same request and seed give the same result."""
