// Forgets a decision.
MATCH (decision:LinkDecision {id: $id})
DELETE decision
