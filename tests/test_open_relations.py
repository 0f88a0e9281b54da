import pytest
from atlas import marked, told
from helpers import built, cli, facts, values

from kgbuild import KgbuildError

ENGLISH = {
    "[Microsoft] acquired [Skype] in 2011.": "acquire(Microsoft, Skype)",
    "[Skype] was acquired by [Microsoft].": "acquire(Microsoft, Skype)",
    "[Oracle] took over [Sun].": "take_over(Oracle, Sun)",
    "[Barack Obama] was born in [Honolulu].": "born_in(Barack Obama, Honolulu)",
    "[Tim Cook], the CEO of [Apple], visited [China].": "ceo_of(Tim Cook, Apple) visit(Tim Cook, China)",
    "[Apple] CEO [Tim Cook] spoke.": "ceo_of(Tim Cook, Apple)",
    "[Satya Nadella] is the chief executive of [Microsoft].": "chief_executive_of(Satya Nadella, Microsoft)",
    "[Google], which bought [YouTube], is based in [California].": "based_in(Google, California) buy(Google, YouTube)",
    "[Microsoft] never bought [Google] but sued [Intel].": "sue(Microsoft, Intel)",
    "[Microsoft] did not acquire [Google].": "",
    "If [Microsoft] acquires [Google], [Oracle] sues [Intel].": "",
    "Did [Microsoft] acquire [Google]?": "",
    "[Microsoft] may buy [Intel].": "",
    "[Microsoft] plans to buy [Intel].": "",
    "[Intel] denied that [Microsoft] bought [Skype].": "",
}
GERMAN = {
    "[Siemens] spaltet [Osram] ab.": "abspalten(Siemens, Osram)",
    "[Siemens] hat [Alstom] gekauft und [Osram] verkauft.": "kaufen(Siemens, Alstom) verkaufen(Siemens, Osram)",
    "[Osram] wurde 2019 von [Siemens] übernommen.": "übernehmen(Siemens, Osram)",
    "[Angela Merkel] reiste nach [Paris].": "reisen_nach(Angela Merkel, Paris)",
    "[Christian Sewing], der Chef der [Deutschen Bank], schweigt.": "chef_von(Christian Sewing, Deutsche Bank)",
    "[Siemens] hat [Osram] nicht übernommen.": "",
    "[Siemens] könnte [Alstom] kaufen.": "",
    "Wenn die [Lufthansa] die [Bahn] kauft, steigt der Kurs.": "",
    "Hat die [Lufthansa] die [Bahn] gekauft?": "",
}


@pytest.mark.parametrize(("language", "wanted"), [("en", ENGLISH), ("de", GERMAN)])
def test_what_sentences_state(new_project, language, wanted):
    project = new_project("blank")
    project.ingest([marked(text, text, lang=language) for text in wanted])
    project.infer()
    found = {text: [] for text in wanted}
    for fact in project.facts():
        for witness in fact["evidence"]:
            found[witness["doc"]].append(f"{fact['relation'][5:]}({fact['subject']}, {fact['object']})")
    assert {text: " ".join(sorted(its)) for text, its in found.items()} == wanted and project.check() == []


def test_a_frequent_predicate_is_listed_and_promoted(new_project):
    deals = ["[Microsoft|organization] acquired [Skype|organization].", "[Sun|organization] was acquired by [Oracle|organization]."]  # fmt: skip # noqa: E501
    others = ["[Intel|organization] sued [Oracle|organization].", "[Intel|organization] never acquired [Sun|organization]."]  # fmt: skip # noqa: E501
    project = told(new_project("blank"), **{f"d{n}": text for n, text in enumerate(deals + others)})
    assert [(row["predicate"], row["facts"]) for row in project.query("predicates")] == [("acquire", 2), ("sue", 1)]
    assert values(project, "MATCH ({name: 'Intel'})-[r:RELATED_TO]->() RETURN r.predicate") == ["sue"]
    with pytest.raises(KgbuildError, match="No sentence has the predicate 'eat'"):
        project.promote("eat")
    cli(project.folder, "promote", "acquire", "--as", "owns")
    project.infer()
    assert {key[1:] for key in facts(project) if key[0] == "owns"} == {("Microsoft", "Skype"), ("Oracle", "Sun")}
    assert ("open:sue", "Intel", "Oracle") in facts(project) and project.check() == []
    assert (project.folder / "kgbuild.yaml").read_text().startswith("# Links people")


def test_german_news(new_project):
    project = built(
        new_project("german-news"),
        "VW-Chef Matthias Müller sprach am Montag in Wolfsburg.",
        "Das sagte der Vorstandschef von BMW, Harald Krüger.",
        "Die Lufthansa übernimmt die Fluggesellschaft Air Berlin.",
        "Siemens spaltet Osram ab.",
        "Daimler hat Volvo nicht übernommen.",
        "Daimler-Finanzchef Bodo Uebber schwieg.",
    )
    found = set(facts(project))
    assert {key for key in found if not key[0].startswith("open:")} == {
        ("leads", "Matthias Müller", "VW"),
        ("leads", "Harald Krüger", "BMW"),
        ("acquires", "Lufthansa", "Air Berlin"),
        ("spins_off", "Siemens", "Osram"),
    }
    assert ("open:finanzchef_von", "Bodo Uebber", "Daimler") in found
