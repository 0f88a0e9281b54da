// Every entity that is mentioned.
MATCH (origin:Entity) WHERE (origin)<-[:REFERS_TO]-()
RETURN elementId(origin) AS origin, 1 AS size
