// The likeliest candidates that support a fact, each with its sentences, votes, labels and links.
MATCH (:Variable {id: $id})<-[:SUPPORTS]-(candidate) WHERE candidate.probability IS NOT NULL
WITH candidate ORDER BY candidate.probability DESC, candidate.id LIMIT $most
RETURN elementId(candidate) AS node, candidate.id AS id, properties(candidate) AS own, candidate.doc AS doc,
       candidate.probability AS probability, candidate.label AS label,
       COLLECT {
         MATCH (candidate)-[:SUBJECT|OBJECT|ARGUMENT]->(mention)<-[:HAS_MENTION]-(sentence)
         WITH sentence, collect([mention.start - sentence.start, mention.end - sentence.start]) AS spans
         RETURN [sentence.text, spans] ORDER BY sentence.start
       } AS sentences,
       COLLECT { MATCH (candidate)<-[:VOTES_ON]-(vote) RETURN vote {.rule, .label, .trigger} ORDER BY vote.rule } AS votes,
       COLLECT {
         MATCH (candidate)<-[:LABELS]-(label)-[:FROM_SOURCE]->(source)
         RETURN {file: source.id, label: coalesce(label.label, false), complete: coalesce(label.complete, false)} ORDER BY source.id
       } AS labels,
       COLLECT {
         MATCH (candidate)-[argument:SUBJECT|OBJECT|ARGUMENT]->(mention)-[link:REFERS_TO]->(entity)
         RETURN {text: mention.text, source: mention.source, entity: entity.id, probability: link.probability,
                 others: [(mention)-[may:MAY_REFER_TO]->(other) | {entity: other.id, probability: may.probability}]}
         ORDER BY argument.position
       } AS links
