// Whether each of some statements is a loaded or a published fact.
UNWIND $rows AS row
RETURN EXISTS { (fact:Variable {id: row.fact}) WHERE fact.published IS NOT NULL } OR EXISTS {
  MATCH (subject:Entity {id: row.entities[0]})-[loaded:LOADED_FACT {relation: row.relation}]-(:Entity {id: row.entities[1]})
  WHERE row.symmetric OR startNode(loaded) = subject
} OR EXISTS {
  UNWIND [row.keys] + CASE WHEN row.symmetric THEN [[row.keys[1], row.keys[0]]] ELSE [] END AS keys
  MATCH (known:KnownFact {subjectKey: keys[0]}) WHERE known.keys = keys AND known.relation = row.relation
} AS known
