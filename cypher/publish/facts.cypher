// Facts with the sentences that say them, the likeliest first.
MATCH (fact:Fact) WHERE fact.probability >= $minimum
WITH fact ORDER BY fact.probability DESC, fact.id
RETURN fact.relation AS relation, fact.probability AS probability,
       COLLECT {
         MATCH (fact)-[argument:SUBJECT|OBJECT|ARGUMENT]->(entity)
         RETURN [argument.role, entity.name, entity.id] ORDER BY argument.position
       } AS arguments,
       COLLECT {
         MATCH (fact)<-[:SUPPORTS]-(candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)
               <-[:HAS_SENTENCE]-(document)
         WITH document, sentence, max(candidate.reading) AS probability WHERE probability IS NOT NULL
         RETURN {doc: document.id, sentence: sentence.text, source: document.source, page: sentence.page,
                 probability: probability}
         ORDER BY probability DESC, sentence.id
       } AS evidence
