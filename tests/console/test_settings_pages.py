import zipfile

from playwright.sync_api import expect

from tests.fixtures.browser import assert_accessible


def test_an_operator_invites_a_class_reads_the_spend_and_exports_on_a_phone(
    open_browser, superuser, user, spend, worker
):
    spend(user)
    spend(superuser)
    page = open_browser(superuser, width=390)
    page.goto("/settings/organization")
    page.get_by_label("How many people may join with it?").fill("30")
    page.get_by_role("button", name="Create an invite link").click()
    expect(page.get_by_text("For 30 people")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="QR code").click()
    code = page.get_by_role("img", name="QR code")
    expect(code).not_to_have_js_property("naturalWidth", 0)
    assert code.bounding_box()["width"] > 250

    page.goto("/settings/usage")
    assert_accessible(page)

    page.goto("/admin/")
    expect(page.get_by_role("img", name="Spend by day")).to_be_visible()
    assert_accessible(page)

    page.goto("/settings/data")
    page.get_by_role("button", name="Export my data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "ledger.json" in zipfile.ZipFile(download.value.path()).namelist()
    assert_accessible(page)
