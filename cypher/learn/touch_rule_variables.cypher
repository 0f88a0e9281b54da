// Marks the variables of factors whose weight has changed.
MATCH (factor:Factor)-[:OVER]->(variable) WHERE factor.weight IN $weights
SET variable:Stale
