// How many unlabelled candidates of each relation have each tenth of the probability. Open relations count as one.
MATCH (candidate:Candidate) WHERE candidate.probability IS NOT NULL AND candidate.label IS NULL
RETURN split(candidate.relation, ':')[0] AS relation,
       CASE WHEN candidate.probability >= 1 THEN 9 ELSE toInteger(candidate.probability * 10) END AS tenth, count(*) AS candidates
