// Entities that may be one: the words of one's name are in the other's, and a published fact ties both to a third.
// `kgbuild merge` joins them.
MATCH (third:Entity)-[fact WHERE fact.evidence IS NOT NULL]-(entity:Entity)
WITH third, type(fact) AS relation, collect(DISTINCT entity) AS entities WHERE size(entities) <= 100
UNWIND entities AS one
UNWIND entities AS other
WITH third, one, other WHERE one <> other AND one.type = other.type AND NOT (one:LoadedEntity AND other:LoadedEntity)
  AND (one.key <> other.key OR one.id < other.id) AND all(word IN split(one.key, ' ') WHERE word IN split(other.key, ' '))
RETURN one.id AS entity, other.id AS other, collect(DISTINCT third.name) AS shared
ORDER BY size(shared) DESC, entity, other LIMIT 100
