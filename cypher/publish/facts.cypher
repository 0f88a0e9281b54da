// Facts, the likeliest first. fact_rows follows.
MATCH (fact:Fact) WHERE fact.probability >= $minimum
WITH fact ORDER BY fact.probability DESC, fact.id
