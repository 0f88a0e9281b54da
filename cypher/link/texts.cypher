// Some documents' sentences with their mentions and links, and their labelled links.
MATCH (document:Document) WHERE document.id IN $ids
WITH document, COLLECT {
  MATCH (label:Label {doc: document.id}) WHERE label.relation IS NULL
  RETURN label {.entity, .anchors, .problem, node: elementId(label),
                loaded: EXISTS { (:Entity&LoadedEntity {id: label.entity}) }} ORDER BY label.id
} AS labels
RETURN document.id AS doc, document.language AS language, CASE WHEN labels <> [] THEN document.text END AS text,
       COLLECT {
         MATCH (document)-[:HAS_SENTENCE]->(sentence)
         RETURN [properties(sentence), [(sentence)-[:HAS_MENTION]->(mention) | mention {
           .*, node: elementId(mention), others: [(mention)-[link:MAY_REFER_TO]->(other) | [other.id, link.probability]]
         }]] ORDER BY sentence.start
       } AS sentences, labels
ORDER BY doc
