// Every entity.
MATCH (entity:Entity)
RETURN entity.id AS id, entity.type AS type, entity.key AS key ORDER BY id
