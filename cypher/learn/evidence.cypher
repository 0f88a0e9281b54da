// For learning the weights of inference rules: the candidates that some variables are, or are supported by.
MATCH (variable:Variable) WHERE variable.id IN $ids
RETURN variable.id AS id, COLLECT {
  MATCH (variable)<-[support:SUPPORTS*0..1]-(candidate:Candidate)
  RETURN [candidate.blind, coalesce(support[0].confidence, 1), candidate.wording, candidate.label,
          [(candidate)<-[:VOTES_ON]-(vote) | vote.label]]
} AS witnesses
