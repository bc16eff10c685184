"""The Forces workspace: building orders of battle."""
