// Records derivations of factors, and creates the factors that are new.
UNWIND $rows AS row
MERGE (factor:Factor {id: row.id})
WITH factor, row
CALL (factor, row) {
  UNWIND row.derivations AS derivation
  MATCH (origin) WHERE elementId(origin) = derivation[1]
  CREATE (factor)-[:DERIVED_FROM {rule: derivation[0]}]->(origin)
}
WITH factor, row WHERE factor.rule IS NULL
SET factor += row.properties
WITH factor, row
UNWIND range(0, size(row.variables) - 1) AS position
MATCH (variable) WHERE elementId(variable) = row.variables[position][0]
CREATE (factor)-[:OVER {position: position, negated: row.variables[position][1]}]->(variable)
WITH DISTINCT variable
SET variable:Stale
