// The names of a few loaded entities.
MATCH (entity:LoadedEntity)
RETURN entity.name AS name LIMIT 20
