# Links people, organisations, places and other names. Until you add relations, it finds open ones.
language: en
detect_language: true

mentions:
  person: {entities: [PERSON]}
  organization: {entities: [ORG]}
  place: {entities: [GPE, LOC]}
  other: {entities: [NORP, FAC, PRODUCT, EVENT, WORK_OF_ART, LAW, LANGUAGE, MISC, PROPN]}

relations:
  # works_for:
  #   subject: person
  #   object: organization
  #   triggers: [work, join, employee]
