// Replaces the loaded facts of which some entities are the subject.
UNWIND $rows AS row
MATCH (entity:Entity {id: row[0]})
CALL (entity, row) {
  WITH entity WHERE row[1]
  MATCH (entity)-[old:LOADED_FACT]->()
  DELETE old
}
UNWIND row[2] AS fact
MATCH (object:Entity {id: fact[1]})
CREATE (entity)-[:LOADED_FACT {relation: fact[0]}]->(object)
