// Records derivations of votes, and creates the votes that are new.
UNWIND $rows AS row
MERGE (vote:Vote {id: row.id})
WITH vote, row
CALL (vote, row) {
  UNWIND row.derivations AS derivation
  MATCH (origin) WHERE elementId(origin) = derivation[1]
  CREATE (vote)-[:DERIVED_FROM {rule: derivation[0]}]->(origin)
}
WITH vote, row WHERE vote.rule IS NULL
MATCH (candidate:Variable {id: row.candidate})
MATCH (document:Document {id: candidate.doc})
SET vote.rule = row.derivations[0][0], vote.label = row.label, vote.trigger = row.trigger,
    candidate:Stale, candidate.score = null, document:Pending
CREATE (vote)-[:VOTES_ON]->(candidate)
