# Who heads, buys and spins off which company, in German news. Works from these rules alone.
language: de
detect_language: true
open_relations: true

mentions:
  person: {entities: [PER]}
  company: {entities: [ORG]}  # plugins/names.py finds more
  place: {entities: [LOC]}

relations:
  leads:
    subject: person
    object: company
    changing: subject
    predicates: [leiten, führen, stehen_spitze_von, übernehmen_leitung_von, übernehmen_führung_von]
    # plugins/rules.py has the titles: "Chef", "Geschäftsführerin" and the like.

  acquires:
    subject: company
    object: company
    predicates: [übernehmen, kaufen, erwerben, schlucken, aufkaufen, akquirieren, übernehmen_mehrheit_an, erwerben_mehrheit_an]
    patterns:
      - "{subject} übernimmt|kauft|erwirbt|schluckt|übernahm|kaufte|erwarb mit? DET? ADJ* NOUN? {object}"
      - "{subject} übernimmt|kauft|erwirbt mit? DET? ADJ* NOUN? PROPN* und {object}"
      - "{object} wird|wurde ADV* von|vom DET? ADJ* NOUN? {subject} ... übernommen|gekauft|geschluckt"
      - "übernahme|kauf|erwerb|akquisition von|der|des DET? ADJ* NOUN? {object} ... durch DET? ADJ* NOUN? {subject}"
      - "{subject} ... übernahme|kauf|erwerb|akquisition von|der|des DET? ADJ* NOUN? {object}"
      - "übernahme|kauf von|der|des ADJ* NOUN? {object} hat|ist|will DET? {subject}"

  spins_off:
    subject: company
    object: company
    predicates: [abspalten, ausgliedern, ausgründen, ausgliedern_in]
    patterns:
      - "{subject} ... abspaltung|ausgliederung|ausgründung von|der|des DET? ADJ* NOUN? {object}"
      - "{subject} spaltet|gliedert DET? ADJ* NOUN? {object} ab|aus"
