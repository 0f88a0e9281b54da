// Writes loaded entities, as yet without their facts.
UNWIND $rows AS row
MERGE (entity:Entity {id: row.id})
SET entity:LoadedEntity, entity += row, entity.checksum = null
