// The names in a document.
MATCH (:Document {id: $doc})-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention) WHERE mention.key IS NOT NULL
RETURN DISTINCT mention.key AS key, mention.text AS text, mention.entity AS entity
