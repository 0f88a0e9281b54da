// Some documents with their sentences, and with the documents that a search found for them.
MATCH (document:Document) WHERE document.id IN $ids
RETURN document.id AS id, document.text AS text, document.language AS language, document.details AS details,
       COLLECT {
         MATCH (document)-[:HAS_SENTENCE]->(sentence)
         RETURN [properties(sentence), elementId(sentence)] ORDER BY sentence.start
       } AS sentences,
       elementId(document) AS node, [(document)-[hit:SEARCH_HIT]->(page) | [hit.rank, page.id]] AS hits
ORDER BY id
