// Every candidate of the schema's relations; others have a prefix, as in `open:`. Those that teach are the labelled
// ones, and of each relation the first by id, which is a random sample.
MATCH (candidate:Candidate) WHERE NOT candidate.relation CONTAINS ':'
WITH candidate ORDER BY candidate.id
WITH candidate.relation AS relation, collect(candidate) AS shuffled
UNWIND range(0, size(shuffled) - 1) AS place
WITH shuffled[place] AS candidate, place < $most AS is_sampled
WITH candidate, is_sampled OR candidate.label IS NOT NULL AS teaches ORDER BY candidate.doc
RETURN teaches, collect(elementId(candidate)) AS nodes
