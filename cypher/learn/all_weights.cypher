// Every weight of a relation's features, or of an inference rule, with its value before labels were counted.
MATCH (weight:Weight)
RETURN weight.relation AS owner, collect([weight.feature, weight.value, weight.prior]) AS weights
