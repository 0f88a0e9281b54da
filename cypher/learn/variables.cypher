// The figures of some variables, and the snapshot that each is part of in a layer.
MATCH (variable:Variable) WHERE variable.id IN $ids
RETURN collect([
  variable.id, variable.score, variable.label, variable.reading, variable.support, variable.probability,
  [(variable)-[:IN_SNAPSHOT]->(snapshot {layer: $layer}) | elementId(snapshot)][0]
]) AS variables
