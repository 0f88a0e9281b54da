// Joins candidates to the facts that they state.
UNWIND $rows AS row
MATCH (candidate:Variable {id: row.candidate}) WHERE NOT (candidate)-[:SUPPORTS]->()
MATCH (fact:Variable {id: row.fact})
CREATE (candidate)-[:SUPPORTS {confidence: row.confidence}]->(fact)
