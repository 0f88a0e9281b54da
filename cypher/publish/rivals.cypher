// The published facts of changing relations, about the entities whose facts have changed.
MATCH (:Retied)<-[argument:SUBJECT|OBJECT|ARGUMENT]-(fact)
WHERE fact.published IS NOT NULL AND argument.position = toInteger($changing[fact.relation] = 0)
WITH DISTINCT fact
RETURN elementId(fact) AS node, fact.relation AS relation,
       COLLECT { MATCH (fact)-[a:SUBJECT|OBJECT|ARGUMENT]->(entity) RETURN entity.id ORDER BY a.position } AS entities,
       fact.since AS since, fact.last AS last, fact.past AS past, fact.until AS until, fact.current AS current
