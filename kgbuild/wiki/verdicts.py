"""What people have said of proposed values. It overrules the extractors, and teaches their next training."""

from collections import defaultdict

from kgbuild.store.connection import Store
from kgbuild.wiki.articles import Article
from kgbuild.wiki.refine import form_of
from kgbuild.wiki.values import key_of


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._labels: dict[tuple[str, str, str], bool] = {}
        self._accepted: dict[str, list[tuple[str | None, str, str]]] = defaultdict(list)
        for title, template, attribute, value, label in store.run("wiki/verdicts"):
            self._labels[title, form_of(attribute), key_of(value)] = label
            self._accepted[title] += [(template, attribute, value)] * label

    def of(self, title: str, attribute: str, value: str) -> bool | None:
        return self._labels.get((title, form_of(attribute), key_of(value)))

    def applied_to(self, article: Article) -> Article:
        """As if an editor had entered the accepted values."""
        values, templates = defaultdict(list), []
        for template, attribute, value in self._accepted.get(article.id, ()):
            values[attribute].append(value)
            templates += [template] if template else []
        if not values or not (article.infobox or templates):
            return article
        box = article.infobox or {"template": templates[0], "in_lead": True, "nested": False, "fields": {}}
        box["fields"] = {name: ["\n\n".join(its), []] for name, its in values.items()} | box["fields"]
        if not article.infobox:
            article.markup.infoboxes.append(box)
        return Article(article.id, article.text, article.language, article.markup, article.sentences)
