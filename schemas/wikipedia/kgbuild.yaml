# Learns from a MediaWiki dump's own infoboxes to write those that are missing. It needs no relations and no labels.
language: en
parsed_sentences: 5  # of each document; the rest are only split into words
open_relations: false

wiki:
  # hierarchy: [dbpedia-classes.csv, dbpedia-templates.csv]  # without these, it is derived from the wiki
  search: documents  # what `kgbuild search` asks: documents, searxng, or a plugin of your own
  # search_url: http://localhost:8080  # of your SearXNG
