// The mentions of some names that nothing has decided, by document.
UNWIND range(0, size($names) - 1) AS number
MATCH (mention:Mention {key: $names[number][0]}) WHERE mention.type = $names[number][1] AND mention.decided IS NULL
RETURN number, mention.doc AS doc, coalesce(max(mention.context), []) AS context,
       collect([elementId(mention), mention.name, mention.source <> 'dictionary', mention.entity,
                coalesce(mention.share, 1.0)]) AS mentions
