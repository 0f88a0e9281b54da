// The candidates that a change has reached. One whose features, votes or label changed has no score.
MATCH (candidate:Stale) WHERE candidate:Candidate AND (candidate.score IS NOT NULL) = $scored
WITH candidate ORDER BY candidate.doc
RETURN collect(elementId(candidate)) AS nodes
