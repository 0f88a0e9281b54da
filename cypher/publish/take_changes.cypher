// Facts whose publication changed since the last report, which this query ends.
MATCH (change:Change)
OPTIONAL MATCH (fact:Variable {id: change.id})
WITH change, change.id AS id, change.relation AS relation, change.names AS names, change.before AS before,
     fact.published AS after
DELETE change
RETURN relation, names, before, after ORDER BY coalesce(after, before) DESC, id
