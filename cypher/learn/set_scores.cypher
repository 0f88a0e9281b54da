// Writes the log-odds that candidates have from their own features and votes.
UNWIND $rows AS row
MATCH (candidate) WHERE elementId(candidate) = row[0]
SET candidate.score = row[1], candidate.blind = row[2], candidate:Stale
