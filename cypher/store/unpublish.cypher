// Takes back the relationships that publish some facts, and notes each fact's earlier probability for the report.
MATCH (fact) WHERE elementId(fact) IN $nodes AND fact.published IS NOT NULL
MERGE (change:Change {id: fact.id})
ON CREATE SET change.before = fact.published
SET change.relation = fact.relation,
    change.names = COLLECT { MATCH (fact)-[a:SUBJECT|OBJECT|ARGUMENT]->(entity) RETURN entity.name ORDER BY a.position }
REMOVE fact.published, fact.since, fact.last, fact.past, fact.until, fact.current, fact.witnesses
WITH fact
CALL (fact) {
  MATCH (fact)-[:SUBJECT|OBJECT|ARGUMENT]->(entity)
  SET entity:Retied
}
MATCH (fact)-[:SUBJECT|ARGUMENT {position: 0}]->()-[published {fact: fact.id}]->()
DELETE published
