// Writes what the encoder claims of each sentence of some documents.
UNWIND $rows AS row
MATCH (document:Document {id: row.id})
SET document.encodedBy = $version, document:Pending
WITH row, COLLECT { MATCH (document)-[:HAS_SENTENCE]->(sentence) RETURN sentence ORDER BY sentence.start } AS sentences
UNWIND range(0, size(sentences) - 1) AS place
WITH sentences[place] AS sentence, row.claims[place] AS claims
SET sentence.claims = claims
