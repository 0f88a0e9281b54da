// The facts about entities that a change touches.
MATCH (:Pending:Entity)<-[:SUBJECT|OBJECT|ARGUMENT]-(origin:Fact)
RETURN DISTINCT elementId(origin) AS origin, 1 AS size
