"""The tactical computer player. It is given one seat's view and nothing else."""
