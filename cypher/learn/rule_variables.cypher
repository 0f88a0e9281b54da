// The variables that the factors of some inference rules are over.
MATCH (factor:Factor {layer: $layer})-[:OVER]->(variable) WHERE factor.rule IN $rules
RETURN DISTINCT variable.id AS id
