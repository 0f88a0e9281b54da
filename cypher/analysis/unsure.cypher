// The unlabelled candidates that are nearest to even odds. Labelling these teaches the most.
MATCH (candidate:Candidate) WHERE candidate.label IS NULL AND candidate.probability IS NOT NULL
WITH candidate ORDER BY abs(candidate.probability - 0.5), candidate.id LIMIT 25
MATCH (candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)
RETURN candidate.relation AS relation, candidate.probability AS probability,
       COLLECT { MATCH (candidate)-[a:SUBJECT|OBJECT|ARGUMENT]->(mention) RETURN mention.text ORDER BY a.position } AS arguments,
       sentence.text AS sentence
