// The sentence nodes of some documents.
MATCH (document:Document)-[:HAS_SENTENCE]->(sentence) WHERE document.id IN $ids
RETURN elementId(sentence) AS node
