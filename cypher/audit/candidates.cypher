// Each candidate's figures, and the layers in which a rule joins it to other variables.
MATCH (candidate:Candidate) WHERE candidate.score IS NOT NULL AND candidate.reading IS NOT NULL
RETURN candidate.score AS score, candidate.label AS label, candidate.reading AS reading,
       candidate.probability AS probability, [(candidate)<-[:OVER]-(factor) | factor.layer] AS layers
