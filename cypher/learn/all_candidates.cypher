// Every candidate.
MATCH (candidate:Candidate)
WITH candidate ORDER BY candidate.doc
RETURN collect(elementId(candidate)) AS nodes
