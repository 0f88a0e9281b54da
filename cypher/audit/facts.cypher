// Each fact's figures, and the candidates that support it.
MATCH (fact:Fact) WHERE fact.support IS NOT NULL
RETURN fact.support AS support, fact.probability AS probability, EXISTS { (fact)<-[:OVER]-() } AS joined,
       [(fact)<-[support:SUPPORTS]-(candidate) |
        [coalesce(candidate.reading, 0) * support.confidence, candidate.wording]] AS witnesses
