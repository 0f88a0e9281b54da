// For some spans of documents, the text of the sentences that they touch, and where it starts.
UNWIND $rows AS row
MATCH (document:Document {id: row.doc})
CALL (document, row) {
  MATCH (document)-[:HAS_SENTENCE]->(sentence) WHERE sentence.start < row.end AND row.start < sentence.end
  RETURN min(sentence.start) AS start, max(sentence.end) AS end
}
RETURN start, substring(document.text, start, end - start) AS text
