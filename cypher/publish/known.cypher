// A few of the loaded and the published facts about each of some entities.
MATCH (entity:Entity) WHERE entity.id IN $ids
CALL (entity) {
  MATCH (entity)-[fact:LOADED_FACT]->(object)
  RETURN fact.relation AS relation, [entity, object] AS ends, null AS fact LIMIT $most
  UNION ALL
  MATCH (entity)<-[:SUBJECT|OBJECT|ARGUMENT]-(fact) WHERE fact.published IS NOT NULL
  WITH fact ORDER BY fact.probability DESC, fact.id LIMIT $most
  RETURN fact.relation AS relation, fact,
         COLLECT { MATCH (fact)-[a:SUBJECT|OBJECT|ARGUMENT]->(end) RETURN end ORDER BY a.position } AS ends
}
RETURN collect(DISTINCT {relation: relation, subject: ends[0].name, object: ends[1].name, subject_id: ends[0].id,
                         object_id: ends[1].id, probability: fact.probability, current: fact.current}) AS facts
