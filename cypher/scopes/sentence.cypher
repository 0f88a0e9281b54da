// Binds each sentence of a document.
MATCH (_origin)-[:HAS_SENTENCE]->(_scoped)
