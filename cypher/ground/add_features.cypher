// Writes lists of features. Candidates over the same mentions share one.
UNWIND $rows AS row
MERGE (list:Factor {id: row.id})
ON CREATE SET list:Features, list.rule = row.rule, list.version = row.version, list.function = 'features',
              list.features = row.features
WITH list, row
UNWIND row.candidates AS id
MATCH (candidate:Variable {id: id})
SET candidate:Stale, candidate.score = null
CREATE (list)-[:OVER]->(candidate)
