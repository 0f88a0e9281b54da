// Unmarks some of the documents and entities that waited for grounding.
MATCH (node:Pending)
WITH node LIMIT 50000
REMOVE node:Pending
RETURN count(*) AS nodes
