// Candidates with their votes, and the lists of features that they share. Strings are joined: that reads faster.
MATCH (candidate) WHERE elementId(candidate) IN $nodes
WITH candidate, [(candidate)<-[:OVER]-(list:Features) | list] AS lists
WITH lists, collect([
  candidate.id, candidate.doc, candidate.relation, candidate.wording, candidate.label, candidate.score,
  [(candidate)<-[:VOTES_ON]-(vote) | [vote.rule, vote.label, vote.trigger]]
]) AS candidates
RETURN [list IN lists | list.features] AS features, candidates
