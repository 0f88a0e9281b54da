// Ends a query that has bound `fact`: each with its arguments and sentences.
RETURN fact.id AS id, fact.relation AS relation, fact.probability AS probability, fact {.since, .last, .until, .current} AS dates,
       COLLECT {
         MATCH (fact)-[argument:SUBJECT|OBJECT|ARGUMENT]->(entity)
         RETURN [argument.role, entity.name, entity.id] ORDER BY argument.position
       } AS arguments,
       COLLECT {
         MATCH (fact)<-[:SUPPORTS]-(candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)
               <-[:HAS_SENTENCE]-(document)
         WITH document, sentence, max(candidate.reading) AS probability WHERE probability IS NOT NULL
         RETURN {doc: document.id, sentence: sentence.text, source: document.source, page: sentence.page,
                 probability: probability, date: document.dated}
         ORDER BY probability DESC, sentence.id
       } AS evidence
