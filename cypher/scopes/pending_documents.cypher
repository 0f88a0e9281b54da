// The documents that changed.
MATCH (origin:Pending:Document)
RETURN elementId(origin) AS origin, COUNT { (origin)-[:HAS_SENTENCE]->() } AS size
