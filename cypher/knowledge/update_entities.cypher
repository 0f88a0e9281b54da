// Writes what is loaded onto entities that exist, as yet without their facts.
UNWIND $rows AS row
MATCH (entity:Entity {id: row.id})
SET entity:LoadedEntity, entity += row
