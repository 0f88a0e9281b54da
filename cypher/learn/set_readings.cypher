// Writes the probability that sentences say what their candidates claim, and marks the facts that they support.
UNWIND $rows AS row
MATCH (candidate:Variable {id: row[0]})
SET candidate.reading = row[1], candidate.probability = row[1], candidate:Stale
WITH candidate
MATCH (candidate)-[:SUPPORTS]->(fact)
SET fact:Stale
