// The variables that a change has reached, and whether each has factors in a layer.
MATCH (variable:Stale)
WHERE CASE $layer WHEN 'candidate' THEN variable:Candidate ELSE variable:Fact OR (variable)<-[:OVER]-({layer: $layer}) END
RETURN variable.id AS id, EXISTS { (variable)<-[:OVER]-({layer: $layer}) } AS joined,
       variable {.score, .label, .reading, .support} AS own
