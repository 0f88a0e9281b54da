// The values that articles' infoboxes lack.
MATCH (candidate:Candidate {status: 'proposed'}) WHERE round(candidate.probability, 3) >= $minimum
MATCH (candidate)-[:OBJECT]->(mention)<-[:HAS_MENTION]-(sentence)<-[:HAS_SENTENCE]-(document)
MATCH (mention)-[:REFERS_TO]->(entity)
RETURN candidate.title AS title, candidate.class AS class, candidate.attribute AS attribute, candidate.value AS value,
       round(candidate.probability, 3) AS probability, CASE WHEN entity.type = 'page' THEN entity.name END AS target,
       candidate.template AS template, sentence.text AS sentence, document.source AS source
ORDER BY title, attribute, probability DESC, value
