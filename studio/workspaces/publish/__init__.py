"""The Publish workspace: packs and pictures."""
