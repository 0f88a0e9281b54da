// A document's candidates of the schema's relations. mention_rows follows.
MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
WHERE candidate.doc = $doc AND candidate.relation IN $relations AND candidate.probability >= $minimum
