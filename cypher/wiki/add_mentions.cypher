// Gives the mentions that infobox values need, and creates those that are new.
UNWIND $rows AS row
MATCH (sentence) WHERE elementId(sentence) = row[0]
MATCH (entity:Entity {id: row[1].entity})
WITH row, sentence, entity, [(sentence)-[:HAS_MENTION]->(mention {id: row[1].id}) | mention][0] AS stored
CALL (row, sentence, entity, stored) {
  WITH stored WHERE stored IS NULL
  CREATE (sentence)-[:HAS_MENTION]->(mention:Mention)-[:REFERS_TO {probability: 1.0}]->(entity)
  SET mention = row[1]
  RETURN collect(mention)[0] AS made
}
RETURN row[1].id AS id, elementId(coalesce(stored, made)) AS node
