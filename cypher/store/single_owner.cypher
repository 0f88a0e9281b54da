// Of two projects that claim a database at once, only one succeeds.
CREATE CONSTRAINT kgbuild_owner IF NOT EXISTS FOR (project:Kgbuild) REQUIRE project.one IS UNIQUE
