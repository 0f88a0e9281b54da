// Marks the entities whose local estimates rest on an earlier ranking.
MATCH (fact:Fact)-[:SUBJECT|OBJECT|ARGUMENT]->(entity) WHERE fact.published IS NOT NULL
WITH DISTINCT entity
SET entity:Retied
