// Every factor of some inference rules.
MATCH (factor:Factor) WHERE factor.rule IN $rules
RETURN factor {.id, .rule, .function, .weight, .strength, .layer} AS factor,
       [(factor)-[over:OVER]->(variable) | [over.position, variable.id, over.negated]] AS arguments
