// Writes marginals: of a snapshot's own variables only, if one is named. In the candidate layer they are readings.
UNWIND $rows AS row
MATCH (variable:Variable {id: row[0]})
WHERE $snapshot IS NULL OR $snapshot IN [(variable)-[:IN_SNAPSHOT]->(snapshot) | elementId(snapshot)]
SET variable.probability = row[1], variable:Stale
WITH variable WHERE $layer = 'candidate'
SET variable.reading = variable.probability
WITH variable
MATCH (variable)-[:SUPPORTS]->(fact)
SET fact:Stale
