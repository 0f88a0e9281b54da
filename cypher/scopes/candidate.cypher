// Binds each candidate of a document.
MATCH (_scoped:Candidate) USING INDEX SEEK _scoped:Candidate(doc, relation)
WHERE _scoped.doc = _origin.id AND _scoped.relation IN $scopeRelations
