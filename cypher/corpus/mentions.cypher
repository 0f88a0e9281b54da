// The mentions of some documents.
MATCH (document:Document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention) WHERE document.id IN $ids
RETURN document.id AS doc, collect(properties(mention)) AS mentions
