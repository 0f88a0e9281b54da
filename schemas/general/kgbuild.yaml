# Fifteen relations between people, organisations, places and dates, in English.
# plugins/statements.py holds their rules, so they work as they are. `kgbuild load labels` makes them better.
language: en

mentions:
  person:
    entities: [PERSON]
    pronouns: [he, him, his, she, her, who, whom, whose, himself, herself, i, me, my, they, their, we, our]
  organization:
    entities: [ORG]
    pronouns: [it, its, itself, which, where, we, our, their, they, that]
  place: {entities: [GPE, LOC], pronouns: [where]}
  nation: {entities: [NORP]}
  # plugins/mentions.py finds these two, and mends some names of the others.
  date: {link: false}
  name:   # a name that the model missed, or took for something else

# Without `triggers: []`, a relation's name would be one more rule.
relations:
  spouse: {subject: [person, name], object: [person, name], symmetric: true, triggers: []}
  child_of: {subject: [person, name], object: [person, name], triggers: []}
  date_of_birth: {subject: [person, name], object: date, functional: true, triggers: []}
  date_of_death: {subject: [person, name], object: date, functional: true, triggers: []}
  place_of_birth: {subject: [person, name], object: [place, name], triggers: []}
  place_of_residence: {subject: [person, name], object: [place, name], triggers: []}
  nationality: {subject: [person, name], object: [nation, place], triggers: []}
  educated_at: {subject: [person, name], object: [organization, name], triggers: []}
  employee_or_member_of: {subject: [person, name], object: [organization, name], triggers: []}
  political_affiliation: {subject: [person, name], object: [organization, nation, name], triggers: []}
  ceo: {subject: [organization, name], object: [person, name], changing: object, triggers: []}
  founded_by: {subject: [organization, name], object: [person, name], triggers: []}
  date_founded: {subject: [organization, name], object: date, functional: true, triggers: []}
  headquarters: {subject: [organization, name], object: [place, name], triggers: []}
  subsidiary_of: {subject: [organization, name], object: [organization, name], triggers: []}
