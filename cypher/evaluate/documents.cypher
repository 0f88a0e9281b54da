// Some documents' sentences, labels and candidates.
MATCH (document:Document) WHERE document.id IN $ids
RETURN document.id AS doc, document.text AS text,
       COLLECT { MATCH (document)-[:HAS_SENTENCE]->(s) RETURN [s.start, s.end] ORDER BY s.start } AS sentences,
       COLLECT {
         MATCH (label:Label {doc: document.id}) WHERE label.relation IS NOT NULL
         RETURN label {.relation, .roles, .label, .complete, .anchors, node: label.id}
       } AS labels,
       COLLECT {
         MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
         WHERE candidate.doc = document.id AND candidate.relation IN $relations
         RETURN [candidate.id, candidate.relation, candidate.spans, candidate.probability] ORDER BY candidate.id
       } AS candidates
ORDER BY doc
