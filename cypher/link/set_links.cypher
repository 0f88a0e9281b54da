// Points mentions at their entities and at the others that they may mean, and passes the doubt on to their facts.
UNWIND $rows AS row
MATCH (mention)-[old:REFERS_TO]->(before) WHERE elementId(mention) = row[0]
MATCH (entity:Entity {id: row[1]})
MATCH (document:Document {id: mention.doc})
SET mention += row[2], mention.entity = entity.id, before:Pending, document:Pending
SET document.linked = CASE WHEN mention.decided OR mention.chance IS NOT NULL OR row[3] <> [] THEN true ELSE document.linked END
DELETE old
CREATE (mention)-[:REFERS_TO {probability: mention.confidence * coalesce(mention.chance, 1) * coalesce(mention.share, 1)}]->(entity)
WITH mention, row
CALL (mention, row) {
  MATCH (mention)-[old:MAY_REFER_TO]->(other) WHERE row[3] IS NOT NULL
  DELETE old
  FOREACH (_ IN CASE WHEN other:LoadedEntity THEN [] ELSE [1] END | SET other:Pending)
}
CALL (mention, row) {
  UNWIND row[3] AS option
  MATCH (other:Entity {id: option[0]})
  CREATE (mention)-[:MAY_REFER_TO {probability: option[1]}]->(other)
}
WITH collect(mention) AS mentions
UNWIND mentions AS mention
MATCH (mention)<-[:SUBJECT|OBJECT|ARGUMENT]-(candidate)-[support:SUPPORTS]->(fact)
WITH DISTINCT candidate, support, fact
SET fact:Stale, support.confidence = reduce(all = 1.0, one IN COLLECT {
  MATCH (candidate)-[argument:SUBJECT|OBJECT|ARGUMENT]->()-[link:REFERS_TO]->()
  RETURN link.probability ORDER BY argument.position
} | all * one)
