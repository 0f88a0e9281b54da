// Makes variables part of a snapshot.
MATCH (snapshot) WHERE elementId(snapshot) = $node
UNWIND $rows AS id
MATCH (variable:Variable {id: id})
CREATE (variable)-[:IN_SNAPSHOT]->(snapshot)
