// Candidates with their votes, and the lists of features that they share.
MATCH (candidate) WHERE elementId(candidate) IN $nodes
WITH candidate, [(candidate)<-[:OVER]-(list:Features) | list] AS lists
WITH lists, collect([
  elementId(candidate), candidate.id, candidate.doc, candidate.relation, candidate.wording, candidate.label,
  [candidate.score, candidate.blind],
  [(candidate)<-[:VOTES_ON]-(vote) | [vote.rule, vote.label, vote.trigger]]
]) AS candidates
RETURN reduce(all = [], list IN lists | all + list.features) AS features, candidates
