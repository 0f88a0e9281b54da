// Marks the documents that may name both entities of a changed tie, unless that tie rests on their own text.
UNWIND $pairs AS pair
MATCH (one:Entity {id: pair[0]}), (other:Entity {id: pair[1]}) WHERE one:LoadedEntity OR other:LoadedEntity
WITH one, other, [tie IN coalesce(one.ties, []) WHERE tie ENDS WITH ' ' + other.id | split(tie, ' ')[0]][0] AS wording
WITH wording, CASE WHEN COUNT { (one)<-[:REFERS_TO]-() } < COUNT { (other)<-[:REFERS_TO]-() } THEN [one, other] ELSE [other, one] END AS ends
WITH wording, ends[0] AS rare, ends[1] AS common
CALL (rare) {
  MATCH (rare)<-[:REFERS_TO|MAY_REFER_TO]-(mention) RETURN mention.doc AS doc
  UNION
  MATCH (mention:Mention {key: rare.key}) RETURN mention.doc AS doc
}
MATCH (document:Document {id: doc})
WHERE EXISTS {
  (document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention)
  WHERE mention.key = common.key OR (mention)-[:REFERS_TO|MAY_REFER_TO]->(common)
} AND NOT EXISTS { (document)-[:HAS_SENTENCE]->({wording: wording}) }
WITH DISTINCT document
SET document:Pending
RETURN count(*) AS documents
