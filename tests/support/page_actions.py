"""User actions that several browser tests perform."""

from playwright.sync_api import expect


def click_by_name(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.click()


def paste_text(editor, text):
    """Set the value of `editor` to `text` in one event. Playwright's `fill` types long text line by line."""
    editor.evaluate("(e, text) => { e.value = text; e.dispatchEvent(new Event('input')); }", text)


def submit_dialog(page, button_name="Save"):
    page.get_by_role("dialog").get_by_role("button", name=button_name, exact=True).click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def save_transcript_text(page, text):
    page.get_by_role("dialog").get_by_label("What was said").fill(text)
    submit_dialog(page)
