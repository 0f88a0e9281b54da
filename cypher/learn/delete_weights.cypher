// Deletes weights.
MATCH (weight:Weight) WHERE weight.id IN $ids
DELETE weight
