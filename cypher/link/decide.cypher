// Records a decision in place of any earlier one about the same name or entity.
UNWIND $rows AS row
CALL (row) {
  MATCH (old:LinkDecision) WHERE old.source = row.source OR old.doc = row.doc AND old.key = row.key
  DELETE old
}
CREATE (decision:LinkDecision)
SET decision = row
