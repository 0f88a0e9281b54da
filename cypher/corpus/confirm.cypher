// Notes that new settings change nothing in some documents.
MATCH (document:Document) WHERE document.id IN $ids
SET document.settings = $settings
