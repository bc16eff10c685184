"""The commands of the Map workspace, a module for each subject."""
