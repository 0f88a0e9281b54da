// The learned weights.
MATCH (weight:Weight)
RETURN weight.relation AS relation, weight.feature AS feature, weight.value AS value ORDER BY weight.id
