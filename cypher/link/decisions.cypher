// Every pin, split and merge.
MATCH (decision:LinkDecision)
RETURN properties(decision) AS decision
