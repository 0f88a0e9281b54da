// The candidates that a change has reached.
MATCH (candidate:Stale) WHERE candidate:Candidate
WITH candidate ORDER BY candidate.doc
RETURN collect(elementId(candidate)) AS nodes
