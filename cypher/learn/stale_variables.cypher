// The variables that a change has reached, and that have or had factors in a layer; each with its snapshot, if any.
MATCH (variable:Stale)
WITH variable, [(variable)-[:IN_SNAPSHOT]->(snapshot {layer: $layer}) | elementId(snapshot)][0] AS snapshot
WHERE snapshot IS NOT NULL OR EXISTS { (variable)<-[:OVER]-({layer: $layer}) }
RETURN variable.id AS id, snapshot
