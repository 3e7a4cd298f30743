import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from app.core.span import Span
from app.core.wav import HEADER_BYTES, RATE_HZ
from tests.support.browser import (
    assert_accessible,
    assert_no_horizontal_overflow,
    open_authenticated_page,
    open_monitored_page,
)
from tests.support.rigs import RigClient, build_stream, push_in_background
from tests.support.server import assert_success, wait_until

TONE_MICROPHONE_SCRIPT = """navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext(), tone = new OscillatorNode(context);
  const out = context.createMediaStreamDestination();
  tone.connect(new GainNode(context, { gain: 0.3 })).connect(out);
  tone.start();
  return out.stream;
}"""

# Answers each arithmetic question correctly after 1.5 s, presses Match on every third letter, and starts each
# block.
CALIBRATION_INPUT_SCRIPT = """() => {
  let previousText, letterCount = 0;
  setInterval(() => {
    [...document.querySelectorAll("dialog button")].find((node) => node.textContent === "Start")?.click();
    const prompt = document.querySelector(".calibration-prompt"), text = prompt?.textContent ?? "";
    if (text === previousText) return;
    previousText = text;
    const press = (key, ms) => setTimeout(() => dispatchEvent(new KeyboardEvent("keydown", { key })), ms);
    if (text.endsWith("= ?")) press(`${window.solve(text)}`, 1500);
    if (/^[A-Z]$/.test(text) && letterCount++ % 3 === 0) press(" ", 500);
  }, 250);
  window.solve = (text) => text.slice(0, -4).split(/ (?=[+−] )/).reduce((sum, term) => {
    const [first, ...rest] = term.replace(/^[+−] /, "").split(/ (?=[×÷])/);
    const apply = (value, part) => (part[0] === "×" ? value * part.slice(2) : value / part.slice(2));
    const product = rest.reduce(apply, +first);
    return sum + (term[0] === "−" ? -product : product);
  }, 0);
}"""


def test_an_instructor_assigns_a_rig_sees_its_values_and_is_alerted_to_sensor_loss(
    browser, server, instructor
):
    rig, session, values = RigClient(server), instructor.create_session(), {"hr": 72, "gsr": 305}
    with push_in_background(rig, values), open_authenticated_page(browser, server, instructor) as page:
        page.goto(f"/sessions/{session['id']}/live")
        page.get_by_role("button", name="Seat a rig").click()
        page.get_by_role("combobox", name="Rig").first.select_option(rig.id)
        page.get_by_label("Trainee A agrees").check()
        page.get_by_role("button", name="Seat", exact=True).click()
        expect(page.locator(".live-value")).to_have_text(["72 bpm", "305 counts"])
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        page.get_by_role("link", name="Live").first.click()
        card = page.locator(".live-sessions .card", has_text=rig.name)
        values["gsr"] = 3
        expect(card.get_by_role("alert")).to_contain_text("Skin response: no contact")
        values.clear()
        expect(card.get_by_role("alert")).to_contain_text("The rig has stopped sending")
        assert_accessible(page)

        page.goto(f"/sessions/{session['id']}/live")
        page.get_by_role("button", name="End session").click()
        page.get_by_role("button", name="End and debrief").click()
        page.wait_for_url(f"**/sessions/{session['id']}")
    assert assert_success(instructor.get(f"/sessions/{session['id']}/seats"))[0]["end_utc_s"]


def test_an_administrator_adds_a_rig_and_claims_what_it_sent(browser, server):
    session = server.admin.create_session()
    with open_authenticated_page(browser, server, server.admin) as page:
        page.goto("/rigs")
        page.get_by_label("Name").fill("<b>Left</b> seat")
        page.get_by_role("button", name="Add rig").click()
        token = page.locator("pre").inner_text().split()[-1]
        assert_accessible(page)
        row = page.get_by_role("row", name="<b>Left</b> seat")
        batch = {
            "boot": "a",
            "seq": 1,
            "streams": [build_stream("hr", time.time() - np.arange(100, 160), 70)],
        }
        assert_success(
            server.admin.post("/rig/samples", json=batch, headers={"Authorization": f"Bearer {token}"})
        )
        row.get_by_role("button", name="Revoke").click()
        page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
        row.get_by_role("button", name="New token").click()
        assert page.locator("pre").inner_text().split()[-1] != token

        page.goto(f"/sessions/{session['id']}/live")
        page.get_by_role("button", name="Claim earlier data").click()
        page.get_by_label("Held data").select_option(
            label=page.locator("option", has_text="<b>Left").inner_text()
        )
        page.get_by_label("Trainee A agrees").check()
        page.get_by_role("button", name="Claim", exact=True).click()
        expect(page.get_by_role("listitem").filter(has_text="<b>Left</b> seat, Trainee A")).to_contain_text(
            "1:00"
        )


def test_microphone_audio_is_uploaded_after_a_dropped_connection_and_a_closed_tab(
    browser, server, instructor
):
    session = instructor.create_session(scenario="none")
    with open_authenticated_page(browser, server, instructor, expected_errors=["ERR_FAILED"]) as page:
        page.add_init_script(TONE_MICROPHONE_SCRIPT)
        page.goto(f"/sessions/{session['id']}/live")
        page.get_by_role("button", name="Record microphone").click()
        with page.expect_response(re.compile("/audio")):
            page.get_by_role("button", name="Start recording").click()
        page.route(re.compile("/audio"), lambda route: route.abort())
        badge = page.locator(".live-recording")
        expect(badge).to_contain_text(re.compile(r"0:(0[6-9]|[1-5]\d) · kept on this device"))
        recorded_s = int(re.search(r"0:(\d\d)", badge.inner_text())[1])
        new_page = page.context.new_page()
        page.close()
        new_page.goto(f"/sessions/{session['id']}/live")
        (speech,) = assert_success(instructor.get(f"/sessions/{session['id']}/speech"))

        def poll_uploaded_audio():
            new_page.wait_for_timeout(100)
            wav = instructor.get(f"/sessions/{session['id']}/media/{speech['stream_id']}").content
            samples = np.frombuffer(wav[HEADER_BYTES:], "<i2")
            return len(np.trim_zeros(samples)) > (recorded_s - 0.5) * RATE_HZ and [samples]

        (samples,) = wait_until(poll_uploaded_audio, "the buffered audio", 60)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples) == pytest.approx(440, abs=2)
    (microphone,) = assert_success(instructor.get(f"/sessions/{session['id']}/live"))["microphones"]
    assert_success(instructor.delete(f"/sessions/{session['id']}/microphones/{microphone['id']}"))
    assert not list((server.data_dir / "sessions" / session["id"]).rglob("*.wav"))


def run_calibration(page, rig, name, duration_min, compute_level):
    """Run the calibration `name`.

    The page's clock is fast-forwarded, so `rig` pushes all samples in advance.
    """
    page.get_by_role("button", name=f"Start: {name}").click()
    page.get_by_role("combobox", name="Rig").first.select_option(rig.id)
    for checkbox in page.get_by_role("dialog").get_by_role("checkbox").all():
        checkbox.check()
    page.get_by_role("button", name="Continue").click()
    with push_in_background(rig, {"hr": 70, "gsr": 320}):
        page.get_by_role("button", name="Begin").click()
    t_s = np.arange(0, duration_min * 60 + 120, 0.5)
    level, t = compute_level(t_s), time.time() + t_s
    rig.push_samples(
        build_stream("hr", t, 70 + 4 * level + np.sin(t)),
        build_stream("gsr", t, 320 - 20 * level + np.sin(t)),
    )
    page.evaluate(CALIBRATION_INPUT_SCRIPT)
    while page.locator("dialog .calibration-prompt, dialog button:text-is('Start')").count():
        page.clock.run_for(60_000)
    expect(page.get_by_role("heading", name=re.compile(f"{name}, "))).to_be_visible()


def test_the_arithmetic_calibration_shows_curves_and_a_verdict_and_stores_thresholds(browser, server):
    trainee, rig = server.create_account("trainee"), RigClient(server)
    with open_authenticated_page(browser, server, trainee) as page:
        page.clock.install()
        page.goto("/calibration")
        run_calibration(page, rig, "Arithmetic test", 18, lambda t_s: np.clip((t_s - 180) // 120, 0, 5))
        expect(page.get_by_text("Good: both signals follow the level")).to_be_visible()
        expect(page.get_by_role("img", name=re.compile("during the calibration"))).to_have_count(2)
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
    (entry,) = assert_success(trainee.get(f"/people/{trainee.id}/calibrations"))
    assert entry["result"]["profile"]["high"] == pytest.approx({"hr_bpm": 78, "gsr": 280}, rel=0.02)
    levels = assert_success(trainee.get(f"/people/{trainee.id}/calibrations/{entry['id']}/responses"))[1:6]
    assert all(level["right"] == level["trials"] > 20 for level in levels)
    assert all(1450 < level["median_reaction_ms"] < 1900 for level in levels)
    assert_success(trainee.delete("/me/consents/physiology"))
    assert assert_success(trainee.get(f"/people/{trainee.id}/calibrations")) == []
    assert (
        not rig.load_stored_signal("hr")
        .crop(Span(levels[0]["start_utc_s"], levels[-1]["end_utc_s"]))
        .t_s.size
    )


def test_an_instructor_runs_the_n_back_calibration_for_a_trainee(browser, server, instructor):
    trainee = server.create_account("trainee")
    instructor.create_session(trainee)
    with open_authenticated_page(browser, server, instructor) as page:
        page.clock.install()
        page.goto(f"/calibration?person={trainee.id}")
        run_calibration(
            page,
            RigClient(server),
            "1-back and 3-back",
            5,
            lambda t_s: np.select([t_s > 182, t_s > 62], [4, 1]),
        )
    (calibration,) = assert_success(trainee.get(f"/people/{trainee.id}/calibrations"))
    assert calibration["result"]["load"]
    blocks = assert_success(trainee.get(f"/people/{trainee.id}/calibrations/{calibration['id']}/responses"))
    assert [(block["name"], block["trials"]) for block in blocks] == [
        ("rest", 0),
        ("1-back", 48),
        ("3-back", 48),
    ]


def test_questions_match_their_level_and_30_percent_of_letters_are_targets(browser, server):
    with open_monitored_page(browser, server.url) as page:
        page.goto("/sign-in")
        questions, series = page.evaluate("""async () => {
          const { arithmeticQuestion, letterSeries } = await import("/static/calibration/questions.js");
          let seed = 1;
          const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
          const generate = (level) => Array.from({ length: 150 }, () => arithmeticQuestion(level, random));
          return [[1, 2, 3, 4, 5].map(generate), letterSeries(3, 48, random)];
        }""")
    level_specs = [({2}, "+−"), ({3}, "+−"), ({3, 4}, "+−"), ({3, 4}, "+−×÷"), ({4}, "+−×÷")]
    for level, (level_questions, (operand_counts, operators)) in enumerate(
        zip(questions, level_specs, strict=True), 1
    ):
        prompts = [question["prompt"] for question in level_questions]
        values = [eval(prompt.translate(str.maketrans("−×÷", "-*/"))) for prompt in prompts]
        assert values == [question["answer"] for question in level_questions]
        assert set(values) == set(range(10))
        assert {len(prompt.split()[::2]) for prompt in prompts} == operand_counts
        assert {operator for prompt in prompts for operator in prompt.split()[1::2]} == set(operators)
        assert max(len(re.findall(r"\d\d", prompt)) for prompt in prompts) == [0, 0, 2, 2, 4][level - 1]
    letters = [trial["letter"] for trial in series]
    assert [trial["matches"] for trial in series] == [
        index >= 3 and letters[index] == letters[index - 3] for index in range(48)
    ]
    assert sum(trial["matches"] for trial in series) == 14
