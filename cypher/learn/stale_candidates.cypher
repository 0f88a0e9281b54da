// The candidates that a change has reached.
MATCH (candidate:Stale:Candidate)
RETURN elementId(candidate) AS node ORDER BY candidate.doc
