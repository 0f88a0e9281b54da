// The entities whose full names have some short forms. Two are enough to tell that a form is ambiguous.
MATCH (mention:Mention)-[:REFERS_TO]->(entity) USING INDEX SEEK mention:Mention(short) WHERE mention.short IN $shorts
RETURN mention.short AS short, mention.type AS type,
       collect(DISTINCT [entity.id, entity:LoadedEntity AND mention.decided IS NOT NULL])[..2] AS entities
