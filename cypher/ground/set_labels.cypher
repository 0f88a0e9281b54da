// Sets the label of candidates, and joins them to the rows that gave it.
UNWIND $rows AS row
MATCH (candidate:Variable {id: row.id})
MATCH (document:Document {id: candidate.doc})
SET candidate.label = row.label, candidate:Stale, candidate.score = null, document:Pending
WITH candidate, row
CALL (candidate) { MATCH (candidate)<-[old:LABELS]-() DELETE old }
CALL (candidate, row) {
  MATCH (label) WHERE elementId(label) IN row.labels
  CREATE (label)-[:LABELS]->(candidate)
}
WITH count(*) AS relabelled
MATCH (project:Kgbuild)
SET project.relabelled = project.relabelled + relabelled
