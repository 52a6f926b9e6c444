import time

from playwright.sync_api import expect

from apps.materials import scans


def test_a_job_that_ends_leaves_the_page_to_somebody_who_is_typing(page, api, project, run_jobs):
    api.post(f"/api/projects/{project.pk}/materials", {"text": "A half is one of two parts."})
    page.goto(f"/projects/{project.pk}/materials")
    page.get_by_text("Or type or paste notes").click()
    notes = page.locator("details textarea")
    with page.expect_request("**/progress?stay=1"):
        notes.fill("A third is")
    run_jobs()
    result = page.get_by_role("link", name="Show the result")
    expect(result).to_be_visible()
    expect(notes).to_have_value("A third is")
    result.click()
    expect(page.get_by_text("1 page")).to_be_visible()


def test_a_slow_result_page_is_asked_for_once(page, api, project, run_jobs, monkeypatch):
    api.post(f"/api/projects/{project.pk}/materials", {"text": "A half is one of two parts."})
    page.goto(f"/projects/{project.pk}/materials")
    loads = []
    offers = scans.offers
    monkeypatch.setattr(scans, "offers", lambda *a: loads.append(time.sleep(2.5)) or offers(*a))
    run_jobs()
    expect(page.get_by_text("1 page")).to_be_visible()
    assert len(loads) == 1
