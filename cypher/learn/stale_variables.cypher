// The variables that a change has reached, and that have factors in a layer.
MATCH (variable:Stale) WHERE EXISTS { (variable)<-[:OVER]-({layer: $layer}) }
RETURN variable.id AS id
