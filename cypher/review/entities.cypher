// The most mentioned of the entities whose names hold some letters.
MATCH (entity:Entity) WHERE entity.key CONTAINS $key
WITH entity LIMIT 5000
WITH entity ORDER BY entity.key = $key DESC, COUNT { (entity)<-[:REFERS_TO]-() } DESC, entity.id LIMIT 20
RETURN entity {.id, .name, .type} AS entity
