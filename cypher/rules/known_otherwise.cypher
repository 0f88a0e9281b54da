// Distant supervision's negatives: the loaded facts give the subject some other object, or relate the pair in some
// other way. A name that shares a word with a known object may be that object, and gets no vote.
// kind: supervision
// scope: candidate
// accuracy: 0.85
MATCH (candidate)-[:SUPPORTS]->(fact)
CALL (fact) {
  UNWIND [fact.keys] + CASE WHEN $symmetric THEN [[fact.keys[1], fact.keys[0]]] ELSE [] END AS keys
  MATCH (known:KnownFact {subjectKey: keys[0]})
  RETURN known.relation = toLower($relation) AS same, known.objectKey AS partner, keys[1] AS other
  UNION ALL
  UNWIND CASE WHEN $symmetric THEN [fact.keys, [fact.keys[1], fact.keys[0]]] ELSE [] END AS keys
  MATCH (known:KnownFact {objectKey: keys[0]})
  RETURN known.relation = toLower($relation) AS same, known.subjectKey AS partner, keys[1] AS other
  UNION ALL
  MATCH (fact)-[first:SUBJECT|OBJECT|ARGUMENT]->(subject:LoadedEntity) WHERE first.position = 0 OR $symmetric
  MATCH (fact)-[:SUBJECT|OBJECT|ARGUMENT]->(object) WHERE object <> subject
  MATCH (subject)-[known:LOADED_FACT {relation: toLower($relation)}]-(stated) WHERE startNode(known) = subject OR $symmetric
  RETURN true AS same, stated.key AS partner, object.key AS other
}
WITH candidate, collect(same OR partner = other) AS speaks,
     collect(same AND any(word IN split(other, ' ') WHERE word IN split(partner, ' '))) AS agrees
WHERE true IN speaks AND NOT true IN agrees
RETURN candidate, false AS label
