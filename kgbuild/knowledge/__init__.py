"""The knowledge base: loaded entities with their names and facts, and every entity's rank and embedding."""
