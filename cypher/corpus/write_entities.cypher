// Adds entities. Of several spellings the last in sort order is kept, which does not depend on the order of documents.
UNWIND $rows AS row
MERGE (entity:Entity {id: row.id})
ON CREATE SET entity += row
ON MATCH SET entity.name = CASE WHEN row.name > entity.name AND NOT entity:LoadedEntity THEN row.name ELSE entity.name END
