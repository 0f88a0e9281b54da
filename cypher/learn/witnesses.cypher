// The candidates that support each fact that a change has reached.
MATCH (fact:Stale:Fact)
RETURN fact.id AS id,
       [(fact)<-[support:SUPPORTS]-(candidate) WHERE candidate.reading IS NOT NULL |
        [candidate.reading * support.confidence, candidate.wording]] AS witnesses
