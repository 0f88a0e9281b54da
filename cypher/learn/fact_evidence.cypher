// For learning the weights of rules over facts: what labels and loaded facts say of some variables.
MATCH (variable:Variable) WHERE variable.id IN $ids
RETURN variable.id AS id, COLLECT {
  MATCH (variable)<-[:SUPPORTS*0..1]-(candidate:Candidate)
  RETURN [candidate.score, candidate.wording, candidate.label,
          EXISTS { (candidate)<-[:VOTES_ON]-({rule: candidate.relation + ':known_fact'}) }]
} AS witnesses
