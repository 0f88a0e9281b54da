// The entities that the mentions of a name refer to.
MATCH (mention:Mention {key: $key})
RETURN DISTINCT mention.entity AS id ORDER BY id LIMIT 20
