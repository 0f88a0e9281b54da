// The full-text index, in which each of an entity's names is one term.
CREATE FULLTEXT INDEX kgbuild_terms IF NOT EXISTS FOR (entity:LoadedEntity) ON EACH [entity.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
