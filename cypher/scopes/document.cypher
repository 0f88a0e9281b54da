// Binds each origin itself: a document, an entity, a fact, or the project for a rule with no scope.
WITH _origin, _origin AS _scoped
