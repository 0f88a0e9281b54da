"""Fetches Java, Neo4j and spaCy models into the user's cache, and runs a project's own server."""
