// For each supervision rule: how often it votes, how often another rule contradicts it, and how often labels agree.
MATCH (vote:Vote)-[:VOTES_ON]->(candidate)
RETURN vote.rule AS rule, vote.label AS says, count(*) AS votes,
       sum(toInteger(EXISTS { (candidate)<-[:VOTES_ON]-({label: NOT vote.label}) })) AS conflicts,
       count(candidate.label) AS labelled, avg(toInteger(candidate.label = vote.label)) AS accuracy_on_labels,
       avg(candidate.probability) AS mean_probability
ORDER BY rule, says
