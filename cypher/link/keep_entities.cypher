// Brings back entities that a decision names and nothing else has kept.
UNWIND $rows AS row
MERGE (entity:Entity {id: row.id})
ON CREATE SET entity += row
