// Some facts, the likeliest first. fact_rows follows.
MATCH (fact:Variable) WHERE fact.id IN $ids AND fact.probability IS NOT NULL
WITH fact ORDER BY fact.probability DESC, fact.id
