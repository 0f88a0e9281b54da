// How many mentions each source finds of each type. A type with none has no candidates.
MATCH (mention:Mention)
RETURN mention.type AS type, mention.source AS source, count(*) AS mentions, collect(DISTINCT mention.text)[..4] AS examples
ORDER BY type, mentions DESC
