// Writes the probability that facts have from their sentences alone.
UNWIND $rows AS row
MATCH (fact) WHERE elementId(fact) = row[0]
SET fact.support = row[1], fact.probability = row[1]
