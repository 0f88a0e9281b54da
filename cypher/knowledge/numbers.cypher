// The entities that have or had facts, by their numbers.
MATCH (entity:Entity) WHERE entity.number IS NOT NULL
RETURN collect([entity.number, elementId(entity)]) AS entities
