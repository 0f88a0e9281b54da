// Creates the facts that are new.
UNWIND $rows AS row
MERGE (fact:Variable {id: row.id})
WITH fact, row WHERE fact.relation IS NULL
SET fact:Fact:Stale, fact.relation = row.relation, fact.keys = row.keys
WITH fact, row
UNWIND range(0, size(row.entities) - 1) AS position
MATCH (entity:Entity {id: row.entities[position]})
CREATE (fact)-[:$(row.edges[position]) {position: position, role: row.roles[position]}]->(entity)
