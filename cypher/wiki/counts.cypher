// How many pages the wiki has, and how many are new or edited since the extractors were trained.
RETURN COUNT { (:WikiPage) } AS pages, COUNT { (:Untaught) } AS untaught
