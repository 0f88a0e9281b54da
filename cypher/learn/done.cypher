// Unmarks some of the variables that waited for inference.
MATCH (variable:Stale)
WITH variable LIMIT 50000
REMOVE variable:Stale
RETURN count(*) AS variables
