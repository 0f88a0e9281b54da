// Every fact.
MATCH (origin:Fact)
RETURN elementId(origin) AS origin, 1 AS size
