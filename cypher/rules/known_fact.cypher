// Distant supervision: a candidate is probably true if a loaded fact says the same of the same names.
// kind: supervision
// scope: candidate
// accuracy: 0.8
MATCH (candidate)-[:SUPPORTS]->(fact)
UNWIND [fact.keys] + CASE WHEN $symmetric THEN [[fact.keys[1], fact.keys[0]]] ELSE [] END AS keys
MATCH (known:KnownFact {subjectKey: keys[0]})
WHERE known.keys = keys AND known.relation = toLower($relation)
RETURN DISTINCT candidate, true AS label
