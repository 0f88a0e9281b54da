// Writes the probability that facts have from their sentences alone.
UNWIND $rows AS row
MATCH (fact:Variable {id: row[0]})
SET fact.support = row[1]
