// Documents whose mentions were found under other settings.
MATCH (document:Document) WHERE coalesce(document.settings, '') <> $settings
RETURN document.id AS id ORDER BY id
