// Marks the facts that a new threshold publishes or takes back.
MATCH (fact:Fact) WHERE (fact.published IS NOT NULL) <> (fact.probability >= $threshold)
SET fact:Stale
