// The weights of inference rules. A relation's name holds neither a slash nor a colon.
MATCH (weight:Weight) WHERE weight.relation =~ '.*[/:].*'
RETURN weight.id AS id, weight.value AS value
