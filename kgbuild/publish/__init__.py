"""Publishes facts as relationships, and exports them to files."""
