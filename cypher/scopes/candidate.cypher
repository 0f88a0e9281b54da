// Binds each candidate of a document.
MATCH (scoped:Candidate) WHERE scoped.doc = origin.id AND scoped.relation IN $scopeRelations
