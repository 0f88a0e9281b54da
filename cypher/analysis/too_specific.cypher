// The strongest of the features that only one or two documents have. They memorise those.
MATCH (candidate:Candidate)<-[:OVER]-(list:Features) WHERE candidate.label IS NOT NULL OR (candidate)<-[:VOTES_ON]-()
UNWIND list.features AS feature
MATCH (weight:Weight {id: candidate.relation + '|' + feature})
WITH weight, count(DISTINCT candidate.doc) AS documents WHERE documents <= 2
RETURN weight.relation AS relation, weight.feature AS feature, weight.value AS value, documents
ORDER BY abs(value) DESC, relation, feature LIMIT 50
