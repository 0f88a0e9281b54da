// Records derivations of factors, and creates the factors that are new.
UNWIND $rows AS row
MATCH (origin) WHERE elementId(origin) = row.origin
MERGE (factor:Factor {id: row.id})
CREATE (factor)-[:DERIVED_FROM {rule: row.rule}]->(origin)
WITH factor, row WHERE factor.rule IS NULL
SET factor += row.properties
WITH factor, row
UNWIND range(0, size(row.variables) - 1) AS position
MATCH (variable:Variable {id: row.variables[position]})
SET variable:Stale
CREATE (factor)-[:OVER {position: position, negated: row.negated[position]}]->(variable)
