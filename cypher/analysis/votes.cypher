// For each supervision rule: how often it votes and on what share of its relation's candidates,
// how often another rule contradicts it, and how often labels agree.
MATCH (candidate:Candidate)
WITH candidate.relation AS relation, count(*) AS total
WITH collect([relation, total]) AS totals
MATCH (vote:Vote)-[:VOTES_ON]->(candidate)
WITH vote, candidate, [pair IN totals WHERE pair[0] = candidate.relation | pair[1]][0] AS total
RETURN vote.rule AS rule, vote.label AS says, count(*) AS votes, toFloat(count(DISTINCT candidate)) / max(total) AS coverage,
       sum(toInteger(EXISTS { (candidate)<-[:VOTES_ON]-({label: NOT vote.label}) })) AS conflicts,
       count(candidate.label) AS labelled, avg(toInteger(candidate.label = vote.label)) AS accuracy_on_labels,
       avg(candidate.probability) AS mean_probability
ORDER BY rule, says
