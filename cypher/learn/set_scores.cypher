// Writes what candidates have from their own features, votes and labels, and marks the facts that they support.
UNWIND $rows AS row
MATCH (candidate) WHERE elementId(candidate) = row[0]
SET candidate.score = row[1], candidate.blind = row[2], candidate.reading = row[3], candidate.probability = row[3],
    candidate:Stale
WITH candidate
MATCH (candidate)-[:SUPPORTS]->(fact)
SET fact:Stale
