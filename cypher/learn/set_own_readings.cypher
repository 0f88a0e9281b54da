// Gives candidates the probability of their label or score, and marks the facts that they support.
MATCH (candidate) WHERE elementId(candidate) IN $nodes
WITH candidate, coalesce(toFloat(toInteger(candidate.label)), 1 / (1 + exp(-candidate.score))) AS reading
SET candidate.reading = reading, candidate.probability = reading
WITH candidate
MATCH (candidate)-[:SUPPORTS]->(fact:!Stale)
SET fact:Stale
