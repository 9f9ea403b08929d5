"""The commands as functions, and the folders they work in."""
