// Lists of features from functions that have changed or are gone.
MATCH (list:Features) WHERE NOT list.version IN $versions
RETURN elementId(list) AS node
