// For each of some names: whether a mention has left the entity of that name, and what documents say of its bearers.
MATCH (mention:Mention) WHERE mention.key IN $keys AND mention.decided IS NULL
RETURN mention.key AS key, mention.type AS type,
       max(mention.share IS NOT NULL OR mention.entity <> replace(mention.type, ':', ' ') + ':' + mention.key) AS moved,
       min(mention.source IN $vagueSources OR mention.type = $untyped) AS vague,
       collect(CASE WHEN mention.traits IS NOT NULL THEN [mention.doc, mention.traits, coalesce(mention.context, [])] END) AS profiles
