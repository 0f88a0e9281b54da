"""A made-up wiki of lighthouses, beacons, ships and a few other things."""

import random
from xml.sax.saxutils import escape

COASTS = ["Norland", "Westmark", "Ostrava Bay", "Skerrow", "Fennick", "Dunmere"]
YARDS = ["Harlow Yard", "Brandt Works", "Keel Brothers", "Tarn Docks"]
MONTHS = ["January", "March", "May", "July", "October", "December"]
BUILDERS = [
    f"{first} {last}"
    for first in ("Anna", "Boris", "Clara", "David", "Eva")
    for last in ("Berg", "Kahn", "Diaz", "Holt")
]
NAMES = [
    f"{one}{other}"
    for one in "Ar Bel Cor Dun El Far Gil Har Ith Jor Kel Lun".split()
    for other in "wick mouth ness by ford holm stead garth".split()
]


def dump(pages, language="en", header=""):
    """`pages` has each title's wikitext."""
    parts = [
        f"<page><title>{escape(title)}</title><ns>{10 * title.startswith('Template:')}</ns>"
        f"<revision><text>{escape(text)}</text></revision></page>\n"
        for title, text in pages.items()
    ]
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
    return f"{root}\n{header}{''.join(parts)}</mediawiki>\n"


def box(template, fields):
    return "{{" + template + "".join(f"\n| {name} = {value}" for name, value in fields.items()) + "\n}}\n"


def light(number, kind="lighthouse"):
    """Its title, its text, and the values that this states."""
    chance, title = random.Random(number), f"{NAMES[number]} {'Light' if kind == 'lighthouse' else 'Beacon'}"
    (coast, other), (builder, keeper) = chance.sample(COASTS, 2), chance.sample(BUILDERS, 2)
    height, year, lit = (
        chance.randint(11, 89),
        chance.randint(1780, 1900),
        f"{chance.randint(1, 28)} {chance.choice(MONTHS)}",
    )
    later = [
        chance.choice([f"It was designed by {builder}.", f"{builder} designed the tower."]),
        f"The tower is {height} m tall.",
        f"It was first lit on {lit} {year}.",
        f"A storm from [[{other}]] damaged it in {year + chance.randint(5, 60)}.",
        f"{keeper} once painted it in {chance.randint(11, 89)} days.",
    ]
    chance.shuffle(later)
    text = f"The '''{title}''' is a [[{kind}]] on the coast of [[{coast}]]. {' '.join(later)}"
    text += f"\n[[Category:{kind.title()}s]]"
    return title, text, {"coast": coast, "designer": builder, "height": f"{height} m", "first_lit": f"{lit} {year}"}


def ship(number):
    chance, title = random.Random(-number), f"Star of {NAMES[number]}"
    (yard, other), year, ports = chance.sample(YARDS, 2), chance.randint(1900, 1990), chance.sample(COASTS, 2)
    text = (
        f"The '''''{title}''''' is a steam [[ship]] that was launched in {year}. She was built by [[{yard}]]. "
        f"She serves {ports[0]} and {ports[1]}.\n"
        f"==Repairs==\nHer hull was mended at [[{other}]] in {year + 9}.\n[[Category:Ships]]"
    )
    return title, text, {"builder": yard, "launched": str(year), "ports": "<br>".join(ports)}


def pages():
    """Lighthouses 0 to 39, ships 40 to 69 and beacons 70 to 72 have infoboxes."""
    found = {}
    for number in range(40):
        title, text, values = light(number)
        if number % 4 == 0:
            values["First Lit"] = values.pop("first_lit")
        values |= {"coast": f"[[{values['coast']}]]"} | ({"ghost": "yes"} if number < 3 else {})
        found[title] = (
            box(["Infobox lighthouse", "Infobox_Lighthouses", "Infobox light"][max(0, number % 8 - 5)], values) + text
        )
    for number in range(40, 70):
        title, text, values = ship(number)
        found[title] = box("Infobox ship", values) + text
    for number in range(70, 73):
        # Their texts state no designer, so they cannot teach that attribute themselves.
        title, text, values = light(number, "beacon")
        found[title] = box("Infobox beacon", values | {"designer": "unknown"}) + text.replace(
            values["designer"], "Nobody"
        )
    return found | {
        "Template:Infobox light": "#REDIRECT [[Template:Infobox lighthouse]]",
        "Photosynthesis": "'''Photosynthesis''' turns light into sugar. Jan Ingenhousz described it in 1779.",
    }
