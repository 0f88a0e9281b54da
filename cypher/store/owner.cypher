// The project that this database belongs to, with its state.
MATCH (project:Kgbuild)
RETURN properties(project) AS state
