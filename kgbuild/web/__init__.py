"""Searches for more text about articles, on request only."""
