// For plugin functions: a document's candidates, the features that they have, and their sentences with all mentions.
MATCH (document) WHERE elementId(document) IN $origins
MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
WHERE candidate.doc = document.id AND candidate.relation IN $relations
WITH document, collect([candidate.id, candidate.relation, candidate.mentions,
                        [(candidate)<-[:OVER]-(list:Features) | list.version]]) AS candidates
RETURN elementId(document) AS origin, document.id AS doc, candidates
