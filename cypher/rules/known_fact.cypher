// Distant supervision: a candidate is probably true if a loaded fact says the same of the same names, or of
// the entities that its mentions are more likely than not linked to.
// kind: supervision
// scope: candidate
// accuracy: 0.8
MATCH (candidate)-[:SUPPORTS]->(fact)
UNWIND [fact.keys] + CASE WHEN $symmetric THEN [[fact.keys[1], fact.keys[0]]] ELSE [] END AS keys
MATCH (known:KnownFact {subjectKey: keys[0]})
WHERE known.keys = keys AND known.relation = toLower($relation)
RETURN candidate, true AS label
UNION
MATCH (candidate)-[support:SUPPORTS]->(fact) WHERE support.confidence > 0.5 AND size($roles) = 2
MATCH (fact)-[first:SUBJECT|OBJECT|ARGUMENT]->(subject:LoadedEntity) WHERE first.position = 0 OR $symmetric
MATCH (fact)-[:SUBJECT|OBJECT|ARGUMENT]->(object:LoadedEntity)
MATCH (subject)-[:LOADED_FACT {relation: toLower($relation)}]->(object) WHERE object <> subject
RETURN candidate, true AS label
