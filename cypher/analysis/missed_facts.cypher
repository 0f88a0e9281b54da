// Candidates that are labelled true, yet unlikely by weights that did not see their document's labels.
MATCH (candidate:Candidate {label: true}) WHERE candidate.blind < 0
WITH candidate ORDER BY candidate.blind, candidate.id LIMIT 50
MATCH (candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)
RETURN candidate.relation AS relation, 1 / (1 + exp(-candidate.blind)) AS probability,
       COLLECT { MATCH (candidate)-[a:SUBJECT|OBJECT|ARGUMENT]->(mention) RETURN mention.text ORDER BY a.position } AS arguments,
       candidate.doc AS doc, sentence.text AS sentence
