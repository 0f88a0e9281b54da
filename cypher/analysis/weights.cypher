// The strongest weights of each relation and inference rule.
MATCH (weight:Weight)
WITH weight ORDER BY abs(weight.value) DESC, weight.id
WITH weight.relation AS relation, collect(weight)[..25] AS strongest
UNWIND strongest AS weight
RETURN relation, weight.value AS value, weight.feature AS feature
ORDER BY relation, value DESC
