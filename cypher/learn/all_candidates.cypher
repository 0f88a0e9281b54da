// Every candidate of the schema's relations.
MATCH (candidate:Candidate) WHERE NOT candidate.relation STARTS WITH 'open:'
WITH candidate ORDER BY candidate.doc
RETURN collect(elementId(candidate)) AS nodes
