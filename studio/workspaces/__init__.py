"""The workspaces: Map, Forces, Deploy, Play and Publish."""
