# Finds people, organisations and places. Add the relations that you want between them.
language: en

mentions:
  person: {entities: [PERSON]}
  organization: {entities: [ORG]}
  place: {entities: [GPE, LOC]}

relations:
  # works_for:
  #   subject: person
  #   object: organization
  #   triggers: [work, join, employee]
