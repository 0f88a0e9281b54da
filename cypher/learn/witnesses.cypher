// The candidates that support each fact that a change has reached.
MATCH (fact:Stale) WHERE fact:Fact
RETURN elementId(fact) AS node,
       [(fact)<-[support:SUPPORTS]-(candidate) WHERE candidate.reading IS NOT NULL |
        [candidate.reading * support.confidence, candidate.wording]] AS witnesses
