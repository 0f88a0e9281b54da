// The candidates of a sentence that outlives an edit are deleted and made again, which is no change to learn from.
UNWIND $rows AS row
MATCH (:Document {id: row.id})-[:HAS_SENTENCE]->(sentence) WHERE sentence.text IN row.sentences
MATCH (sentence)-[:HAS_MENTION]->()<-[:SUBJECT|ARGUMENT {position: 0}]-(candidate)
WITH count(candidate) AS kept, count(candidate.label) AS labelled
MATCH (project:Kgbuild)
SET project.changed = project.changed - 2 * kept, project.relabelled = project.relabelled - 2 * labelled
