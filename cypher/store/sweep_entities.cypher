// Renames the entities that lost the mention they were named after, and gives those that nothing is attached to.
MATCH (entity:Pending&Entity&!LoadedEntity)
WHERE NOT EXISTS { (entity)<-[:REFERS_TO]-({name: entity.name}) }
SET entity.name = coalesce(
  COLLECT { MATCH (entity)<-[:REFERS_TO]-(mention {key: entity.key}) RETURN max(mention.name) }[0], entity.name
)
WITH entity WHERE NOT EXISTS { (entity)-[:!DERIVED_FROM]-() }
RETURN elementId(entity) AS node
