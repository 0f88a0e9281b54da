// Every entity. One that was loaded has a checksum.
MATCH (entity:Entity)
RETURN collect([entity.id, entity.checksum]) AS entities
