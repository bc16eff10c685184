"""The dialogs that turn other programs' files into maps."""
