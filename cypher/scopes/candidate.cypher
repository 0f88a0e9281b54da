// Binds each candidate of a document.
MATCH (_scoped:Candidate) WHERE _scoped.doc = _origin.id AND _scoped.relation IN $scopeRelations
