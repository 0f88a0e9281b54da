// Records derivations of candidates, and creates the candidates that are new.
UNWIND $rows AS row
MERGE (candidate:Variable {id: row.id})
WITH candidate, row
CALL (candidate, row) {
  UNWIND row.derivations AS derivation
  MATCH (origin) WHERE elementId(origin) = derivation[1]
  CREATE (candidate)-[:DERIVED_FROM {rule: derivation[0]}]->(origin)
}
WITH candidate, row WHERE candidate.relation IS NULL
SET candidate:Candidate:Stale, candidate += row.properties
WITH candidate, row
UNWIND range(0, size(row.mentions) - 1) AS position
MATCH (mention) WHERE elementId(mention) = row.mentions[position]
CREATE (candidate)-[:$(row.edges[position]) {position: position, role: row.roles[position]}]->(mention)
WITH count(DISTINCT CASE WHEN NOT candidate.relation CONTAINS ':' THEN candidate END) AS added,
     collect(DISTINCT candidate.doc) AS docs
MATCH (project:Kgbuild)
SET project.changed = project.changed + added
WITH docs
MATCH (document:Document) WHERE document.id IN docs
SET document:Pending
