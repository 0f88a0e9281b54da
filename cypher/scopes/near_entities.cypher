// The entities that a change touches.
MATCH (origin:Pending:Entity)
RETURN elementId(origin) AS origin, 1 AS size
