// Some documents' labels and candidates, where they have or had any label.
MATCH (document) WHERE elementId(document) IN $origins
WITH document,
     COLLECT {
       MATCH (label:Label {doc: document.id}) WHERE label.relation IS NOT NULL
       RETURN label {.id, .relation, .roles, .label, .complete, .anchors, .problem, node: elementId(label)}
     } AS labels
CALL (document, labels) {
  MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
  WHERE candidate.doc = document.id AND candidate.relation IN $relations
    AND (labels <> [] OR candidate.label IS NOT NULL)
  RETURN collect([candidate.id, candidate.relation, candidate.spans, candidate.label,
                  [(candidate)<-[:LABELS]-(label) | elementId(label)]]) AS candidates
}
WITH document, labels, candidates WHERE labels <> [] OR candidates <> []
RETURN document.text AS text, labels, candidates
