// The factors of a layer that some variables are in, each with its weight and all its variables.
MATCH (known:Variable)<-[:OVER]-(factor {layer: $layer}) WHERE known.id IN $ids
WITH DISTINCT factor
OPTIONAL MATCH (weight:Weight {id: factor.weight})
RETURN factor {.id, .rule, .function, .weight, .strength, .layer, value: weight.value} AS factor,
       [(factor)-[over:OVER]->(variable) |
        [over.position, variable.id, over.negated, variable {.score, .label, .reading, .support, .probability}]] AS arguments
