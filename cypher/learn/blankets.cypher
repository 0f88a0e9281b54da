// The factors of a layer that some variables are in, each with its weight and all its variables.
MATCH (known:Variable) WHERE known.id IN $ids
MATCH (known)<-[:OVER]-(factor {layer: $layer})
WITH DISTINCT factor
OPTIONAL MATCH (weight:Weight {id: factor.weight})
RETURN collect([
  factor.id, factor.rule, factor.function, factor.weight, weight.value, factor.strength,
  [(factor)-[over:OVER]->(variable) | [over.position, variable.id, over.negated]]
]) AS factors
