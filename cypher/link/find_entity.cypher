// The entity with an id, and the best known of those with a name.
CALL () {
  MATCH (entity:Entity {id: $id}) RETURN entity
  UNION
  MATCH (entity:Entity {key: $key})
  RETURN entity ORDER BY COUNT { (entity)<-[:REFERS_TO]-() } DESC, coalesce(entity.prominence, 0) DESC, entity.id LIMIT 20
}
RETURN entity {.id, .name, .type} AS entity
