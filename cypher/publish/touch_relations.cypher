// Marks the published facts of some relations.
MATCH (fact:Fact) WHERE fact.published IS NOT NULL AND fact.relation IN $relations
SET fact:Stale
