// The names of some entities, and whether they were loaded.
MATCH (entity:Entity) WHERE entity.id IN $ids
RETURN entity.id AS id, entity.name AS name, entity:LoadedEntity AS loaded
