// Writes marginals.
UNWIND $rows AS row
MATCH (variable:Variable {id: row[0]})
SET variable.probability = row[1], variable:Stale
