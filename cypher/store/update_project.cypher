// Records some of the project's state.
MATCH (project:Kgbuild)
SET project += $values
