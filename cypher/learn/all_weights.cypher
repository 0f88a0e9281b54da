// Every weight, with its value before labels were taken into account.
MATCH (weight:Weight)
RETURN collect([weight.id, weight.value, weight.prior]) AS weights
