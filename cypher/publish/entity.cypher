// An entity, the loaded facts about it, and the documents that mention it, the newest first.
MATCH (entity:Entity {id: $id})
RETURN entity {.id, .name, .type, .description, loaded: entity:LoadedEntity, rank: coalesce(entity.localRank, entity.rank),
               aliases: coalesce(split(entity.aliases, '\n'), [])} AS entity,
       COLLECT {
         CALL (entity) {
           MATCH (entity)-[fact:LOADED_FACT]->(object)
           RETURN fact.relation AS relation, entity AS subject, object {.id, .name} AS object
           UNION ALL
           MATCH (fact:KnownFact {subjectKey: entity.key}) WHERE coalesce(fact.subject, entity.id) = entity.id
           RETURN fact.relation AS relation, entity AS subject, {name: fact.names[1]} AS object
           UNION ALL
           MATCH (entity)<-[fact:LOADED_FACT]-(subject)
           RETURN fact.relation AS relation, subject, entity {.id, .name} AS object
         }
         RETURN {relation: relation, subject: subject.name, object: object.name, subject_id: subject.id, object_id: object.id}
         LIMIT $most
       } AS loaded_facts,
       COLLECT {
         MATCH (entity)<-[link:REFERS_TO]-(mention)<-[:HAS_MENTION]-(sentence)<-[:HAS_SENTENCE]-(document)
         WITH document, link, sentence ORDER BY link.probability DESC, mention.start
         WITH document, collect([sentence.text, link.probability])[0] AS best
         RETURN {doc: document.id, source: document.source, date: document.dated, sentence: best[0], probability: best[1]}
         ORDER BY coalesce(document.dated, '') DESC, document.id LIMIT $most
       } AS documents
