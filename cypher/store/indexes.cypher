// Every constraint and index.
CREATE CONSTRAINT kgbuild_document IF NOT EXISTS FOR (n:Document) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_entity IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_variable IF NOT EXISTS FOR (n:Variable) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_factor IF NOT EXISTS FOR (n:Factor) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_vote IF NOT EXISTS FOR (n:Vote) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_weight IF NOT EXISTS FOR (n:Weight) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kgbuild_change IF NOT EXISTS FOR (n:Change) REQUIRE n.id IS UNIQUE;
CREATE INDEX kgbuild_document_file IF NOT EXISTS FOR (n:Document) ON (n.file);
CREATE INDEX kgbuild_entity_key IF NOT EXISTS FOR (n:Entity) ON (n.key);
CREATE INDEX kgbuild_mention_key IF NOT EXISTS FOR (n:Mention) ON (n.key);
CREATE INDEX kgbuild_mention_short IF NOT EXISTS FOR (n:Mention) ON (n.short);
CREATE INDEX kgbuild_candidate_doc IF NOT EXISTS FOR (n:Candidate) ON (n.doc, n.relation);
CREATE INDEX kgbuild_label_doc IF NOT EXISTS FOR (n:Label) ON (n.doc);
CREATE INDEX kgbuild_label_problem IF NOT EXISTS FOR (n:Label) ON (n.problem);
CREATE INDEX kgbuild_alias_key IF NOT EXISTS FOR (n:Alias) ON (n.key);
CREATE INDEX kgbuild_known_subject IF NOT EXISTS FOR (n:KnownFact) ON (n.subjectKey);
CREATE INDEX kgbuild_known_object IF NOT EXISTS FOR (n:KnownFact) ON (n.objectKey);
