// Binds each sentence of a document.
MATCH (origin)-[:HAS_SENTENCE]->(scoped)
