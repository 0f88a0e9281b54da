// Every candidate.
MATCH (candidate:Candidate)
RETURN elementId(candidate) AS node ORDER BY candidate.doc
