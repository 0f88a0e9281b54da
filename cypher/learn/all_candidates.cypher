// Every candidate of the schema's relations. Others have a prefix, as in `open:`.
MATCH (candidate:Candidate) WHERE NOT candidate.relation CONTAINS ':'
WITH candidate ORDER BY candidate.doc
RETURN collect(elementId(candidate)) AS nodes
