// Stores a part of the wiki's extractors.
CREATE (:WikiModel {number: $number, data: $data})
