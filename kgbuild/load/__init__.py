"""Loads labels, facts, aliases and models, and takes them back."""
