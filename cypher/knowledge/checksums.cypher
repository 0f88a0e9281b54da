// Every loaded entity. One that was interrupted has no checksum.
MATCH (entity:LoadedEntity)
RETURN collect([entity.id, entity.checksum]) AS entities
