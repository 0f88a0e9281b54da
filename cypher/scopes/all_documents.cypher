// Every document, with its size in sentences.
MATCH (origin:Document)
RETURN elementId(origin) AS origin, COUNT { (origin)-[:HAS_SENTENCE]->() } AS size
