// The parsed sentences of some documents.
MATCH (document:Document)-[:HAS_SENTENCE]->(sentence) WHERE document.id IN $ids
RETURN document.id AS doc, document.language AS language, properties(sentence) AS sentence
ORDER BY sentence.start
