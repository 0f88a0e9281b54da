// Some documents' labels, and their unlabelled candidates of some relations.
MATCH (document:Document) WHERE document.id IN $ids
RETURN document.id AS doc,
       COLLECT {
         MATCH (label:Label {doc: document.id}) WHERE label.relation IS NOT NULL
         RETURN label {.relation, .roles, .label, .complete, .anchors} ORDER BY label.id
       } AS labels,
       COLLECT {
         MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
         WHERE candidate.doc = document.id AND candidate.relation IN $relations
           AND candidate.label IS NULL
         RETURN [elementId(candidate), candidate.spans]
       } AS candidates
