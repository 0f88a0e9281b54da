// Records derivations of votes, and creates the votes that are new.
UNWIND $rows AS row
MATCH (origin) WHERE elementId(origin) = row.origin
MERGE (vote:Vote {id: row.id})
CREATE (vote)-[:DERIVED_FROM {rule: row.rule}]->(origin)
WITH vote, row WHERE vote.rule IS NULL
MATCH (candidate:Variable {id: row.candidate})
MATCH (document:Document {id: candidate.doc})
SET vote.rule = row.rule, vote.label = row.label, vote.trigger = row.trigger, candidate:Stale, document:Pending
CREATE (vote)-[:VOTES_ON]->(candidate)
