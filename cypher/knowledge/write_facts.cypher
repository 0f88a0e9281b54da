// Replaces the loaded facts of which some entities are the subject.
UNWIND $rows AS row
MATCH (entity:Entity {id: row[0]})
SET entity.checksum = row[1]
WITH entity, row
CALL (entity, row) {
  WITH entity WHERE row[2]
  MATCH (entity)-[old:LOADED_FACT]->()
  DELETE old
}
UNWIND row[3] AS fact
MATCH (object:Entity {id: fact[1]})
CREATE (entity)-[:LOADED_FACT {relation: fact[0]}]->(object)
