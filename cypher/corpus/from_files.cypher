// The documents that were read from a file, or from any file under a folder.
MATCH (document:Document) WHERE document.file = $file OR document.file STARTS WITH $folder
RETURN document.id AS id, document.file AS file
