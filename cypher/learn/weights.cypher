// Some weights.
UNWIND $ids AS id
MATCH (weight:Weight {id: id})
RETURN collect([id, weight.value]) AS weights
