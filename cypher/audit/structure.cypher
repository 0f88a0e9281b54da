// Counts what a sound graph has none of.
MATCH (project:Kgbuild)
UNWIND [
  ['sentences without a document', COUNT { (n:Sentence WHERE NOT (n)<-[:HAS_SENTENCE]-()) }],
  ['mentions without a sentence', COUNT { (n:Mention WHERE NOT (n)<-[:HAS_MENTION]-()) }],
  ['mentions that do not refer to their entity',
   COUNT { (n:Mention WHERE n.entity IS NOT NULL AND NOT (n)-[:REFERS_TO]->({id: n.entity})) }],
  ['entities that nothing mentions', COUNT { (n:Entity&!LoadedEntity WHERE NOT (n)--()) }],
  ['facts about other entities than their mentions refer to', COUNT {
    MATCH (fact:Fact)<-[:SUPPORTS]-()-[:SUBJECT|OBJECT|ARGUMENT]->()-[:REFERS_TO]->(entity)
    WHERE NOT (fact)-[:SUBJECT|OBJECT|ARGUMENT]->(entity)
  }],
  ['candidates whose support is not as sure as their links', COUNT {
    MATCH (n:Candidate)-[support:SUPPORTS]->()
    WHERE abs(support.confidence - reduce(all = 1.0, one IN [(n)-[:SUBJECT|OBJECT|ARGUMENT]->()-[link:REFERS_TO]->() | link.probability] | all * one)) > 1e-6
  }],
  ['candidates, votes or factors that no rule derives',
   COUNT { (n:Candidate|Vote|(Factor&!Features) WHERE NOT (n)-[:DERIVED_FROM]->()) }],
  ['derivations by rules that are gone',
   COUNT { ()-[derivation:DERIVED_FROM]->(:Document|Entity|Fact|Kgbuild)
           WHERE NOT derivation.rule IN COLLECT { MATCH (rule:Rule) RETURN rule.id } }],
  ['candidates that are not joined to their mentions',
   COUNT { (n:Candidate WHERE size(n.mentions) <> COUNT { (n)-[:SUBJECT|OBJECT|ARGUMENT]->(:Mention) }) }],
  ['candidates that support no fact though their mentions are resolved',
   COUNT { (n:Candidate WHERE NOT (n)-[:SUPPORTS]->()
            AND size(n.mentions) = COUNT { MATCH (n)-[:SUBJECT|OBJECT|ARGUMENT]->()-[:REFERS_TO]->(e) RETURN DISTINCT e }) }],
  ['facts that no candidate supports', COUNT { (n:Fact WHERE NOT (n)<-[:SUPPORTS]-()) }],
  ['factors over nothing', COUNT { (n:Factor WHERE NOT (n)-[:OVER]->()) }],
  ['votes on nothing', COUNT { (n:Vote WHERE NOT (n)-[:VOTES_ON]->()) }],
  ['variables without a probability', COUNT { (n:Variable WHERE NOT coalesce(0 <= n.probability <= 1, false)) }],
  ['facts that are not published as they should be', COUNT {
    MATCH (n:Fact)-[:SUBJECT|ARGUMENT {position: 0}]->(first)
    WHERE CASE WHEN n.probability >= project.threshold
      THEN COUNT { (first)-[{fact: n.id, probability: n.probability}]->() } <> CASE size(n.keys) WHEN 1 THEN 1 ELSE size(n.keys) - 1 END
      ELSE n.published IS NOT NULL END
  }],
  ['published relationships without a fact', COUNT {
    (:Entity)-[published WHERE published.fact IS NOT NULL AND published.evidence IS NOT NULL]->(:Entity)
    WHERE NOT EXISTS { (fact:Variable {id: published.fact} WHERE fact.published IS NOT NULL) }
  }]
] AS fault
WITH fault WHERE fault[1] > 0
RETURN fault[0] AS fault, fault[1] AS count
