// The origin of rules with no scope.
MATCH (origin:Kgbuild)
RETURN elementId(origin) AS origin, 1 AS size
