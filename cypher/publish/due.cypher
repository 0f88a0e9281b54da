// The changed facts that are published, or should be.
MATCH (fact:Stale:Fact) WHERE fact.published IS NOT NULL OR fact.probability >= $threshold
RETURN elementId(fact) AS node
