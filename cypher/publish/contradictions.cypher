// The infobox values that their article's own text contradicts, the clearest first.
MATCH (candidate:Candidate {status: 'contradicts'}) WHERE candidate.strength >= $minimum
MATCH (candidate)-[:OBJECT]->()<-[:HAS_MENTION]-(sentence)
RETURN candidate.title AS title, candidate.class AS class, candidate.attribute AS attribute, candidate.given AS given,
       candidate.value AS value, candidate.strength AS probability, sentence.text AS sentence
ORDER BY probability DESC, title, attribute
