"""The computer's commander, who reads the ground and the goals, chooses a plan, and hands tasks to formations."""
