import shutil

import pytest
from atlas import told, with_atlas
from helpers import NAMES, built, values
from playwright.sync_api import expect, sync_playwright
from smallwiki import light
from test_service import TOKEN, served
from test_wiki import infoboxes, taught

from kgbuild import KgbuildError


@pytest.fixture
def page():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        page, errors = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


def test_answers_by_keyboard_become_labels_and_entities_can_be_explored(new_project, page):
    texts = [f"🙂 <img src=x> {one} married {other}." for one, other in zip(NAMES[:3], NAMES[1:], strict=False)]
    project = built(new_project(), *texts)
    with served(project, KGBUILD_TOKEN=TOKEN) as client:
        assert client.get("/review/labels").status_code == 401
        page.goto(str(client.base_url))
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("#question p")).to_contain_text("🙂 <img src=x>")
        first = page.locator("mark").all_inner_texts()
        assert set(first) < set(NAMES) and len(first) == 2 and not page.locator("img").count()
        for key in "yunsyi":
            page.keyboard.press(key)
        expect(page.locator("#message")).to_contain_text("1 lost")
        expect(page.locator("#question")).to_contain_text("Nothing is left")
        labels = values(project, "MATCH (c:Candidate) RETURN c.label ORDER BY c.label")
        assert labels == [False, True, None] and project.explain("spouse", *first)["facts"][0]["probability"] < 0.01

        (fact,) = project.facts(0.999)
        page.keyboard.type(f"/{fact['subject'][-4:]}\n")
        expect(page.locator("#entity h3")).to_contain_text(fact["subject"])
        expect(page.locator("#entity blockquote").first).to_contain_text(fact["evidence"][0]["sentence"])
        page.locator("#entity g", has_text=fact["object"]).locator("circle").click()
        expect(page.locator("#entity h3")).to_contain_text(fact["object"])
    assert project.unload("review-labels").removed == 2


def test_an_answer_settles_a_link(new_project):
    project = told(with_atlas(new_project("blank")), trip="We saw [Paris].")
    (question,) = project.questions("links")
    assert question["sentence"] == ["We saw ", "Paris", "."] and question["answers"][-1]["row"]["entity"] is None
    assert question["answers"][0]["row"]["entity"] == project.links(0)[0]["entity"] != "paris-tx"
    project.answer("links", next(one["row"] for one in question["answers"] if one["row"]["entity"] == "paris-tx"))
    assert project.questions("links") == []
    project.infer()
    assert [(row["entity"], row["probability"]) for row in project.links()] == [("paris-tx", 1)]
    with pytest.raises(KgbuildError, match="expected a span"):
        project.answer("links", {"doc": "trip"})


def test_answers_overrule_infobox_values_and_teach_the_extractors(new_project):
    title, text, its = light(87)
    project = taught(new_project, {title: text})
    rows = {one["answers"][0]["row"]["attribute"]: one["answers"] for one in project.questions("infoboxes")}
    project.answer("infoboxes", rows["height"][1]["row"])
    project.answer("infoboxes", rows["coast"][0]["row"])
    project.infer()
    assert infoboxes(project)[title, "lighthouse"].keys() == its.keys() - {"height"}
    assert infoboxes(project, 1)[title, "lighthouse"]["coast"] == {its["coast"]}
    assert (
        project.explain("coast", title, its["coast"])["facts"][0]["candidates"][0]["figures"]["class"] == "lighthouse"
    )
    assert project.explain("coast", title, "Atlantis")["lost"]["cause"].endswith(f"instead: {its['coast']}")
    project.infer(full=True)
    assert {row["articles"] for row in project.rows("classes") if row["class"] == "lighthouse"} == {41}
