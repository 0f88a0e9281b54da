// The lists of features of some candidates.
MATCH (candidate:Variable)<-[:OVER]-(list:Features) WHERE candidate.id IN $ids
WITH list, collect(candidate.id) AS candidates
RETURN list.id AS id, list.features AS features, candidates
