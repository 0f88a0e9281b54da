// A candidate is false if two of its arguments name one entity.
// kind: supervision
// scope: candidate
// accuracy: 0.95
MATCH (candidate)-[:SUBJECT|OBJECT|ARGUMENT]->(mention)
WHERE mention.source <> 'pronoun'
WITH candidate, count(mention.entity) AS named, count(DISTINCT mention.entity) AS entities
WHERE entities < named
RETURN candidate, false AS label
