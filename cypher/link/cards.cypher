// The entities that some full-text queries find, and those with some ids, as the linker sees them.
CALL () {
  UNWIND $queries AS query
  CALL db.index.fulltext.queryNodes('kgbuild_terms', query) YIELD node
  RETURN node AS entity
  UNION
  MATCH (entity:Entity) WHERE entity.id IN $ids
  RETURN entity
}
RETURN collect(properties(entity)) AS cards
