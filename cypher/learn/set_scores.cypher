// Writes the log-odds that candidates have from their own features and votes.
UNWIND $rows AS row
MATCH (candidate:Variable {id: row[0]})
SET candidate.score = row[1], candidate:Stale
