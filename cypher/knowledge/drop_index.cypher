// Drops the full-text index.
DROP INDEX kgbuild_terms IF EXISTS
