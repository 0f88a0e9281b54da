// Adds loaded entities, as yet without their facts.
UNWIND $rows AS row
CREATE (entity:Entity:LoadedEntity)
SET entity = row
