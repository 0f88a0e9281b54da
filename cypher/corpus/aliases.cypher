// The entity that each of some names stands for. The most frequent wins.
MATCH (alias:Alias) WHERE alias.key IN $keys
WITH alias ORDER BY alias.count DESC, alias.entity
RETURN alias.key AS key, collect(alias.entity)[0] AS entity
