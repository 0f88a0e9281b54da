// The types of some entities' mentions.
MATCH (entity:Entity)<-[:REFERS_TO]-(mention) WHERE entity.id IN $ids
RETURN DISTINCT mention.type AS type ORDER BY type
