// The mentions of some documents.
MATCH (document:Document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention)
WHERE document.id IN $ids AND mention.source <> 'Infobox'
RETURN document.id AS doc, collect(properties(mention)) AS mentions
