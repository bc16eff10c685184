"""The Publish workspace: packs, pictures, printed games and modules."""
