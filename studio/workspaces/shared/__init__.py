"""What the workspaces are built from."""
