// Ends a query that has bound `candidate`: each with its arguments and sentences.
WITH candidate ORDER BY candidate.doc, candidate.spans, candidate.relation, candidate.id
MATCH (candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)<-[:HAS_SENTENCE]-(document)
RETURN candidate.doc AS doc, candidate.relation AS relation, candidate.probability AS probability,
       COLLECT {
         MATCH (candidate)-[argument:SUBJECT|OBJECT|ARGUMENT]->(mention)
         RETURN [argument.role, mention.start, mention.end, mention.text] ORDER BY argument.position
       } AS arguments,
       sentence.text AS sentence, sentence.start AS sentence_start, document.source AS source, sentence.page AS page
