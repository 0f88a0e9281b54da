// Marks the documents that a decision bears on. The target of a merge may itself have been merged.
MATCH (decision:LinkDecision {id: $id}), (project:Kgbuild)
SET project.dirty = true
WITH decision
CALL (decision) {
  MATCH (document:Document {id: decision.doc})
  SET document:Pending
}
CALL (decision) {
  MATCH (merge:LinkDecision {kind: 'merge'}) WHERE decision.kind = 'merge'
  MATCH (entity:Entity WHERE entity.id IN [decision.source, merge.entity])<-[:REFERS_TO|MAY_REFER_TO]-(mention)
  WITH DISTINCT mention.doc AS doc
  MATCH (document:Document {id: doc})
  SET document:Pending
}
RETURN count(*) AS decisions
