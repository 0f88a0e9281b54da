// The full-text index of the documents, which is made when they are first searched.
CREATE FULLTEXT INDEX kgbuild_texts IF NOT EXISTS FOR (document:Document) ON EACH [document.text]
