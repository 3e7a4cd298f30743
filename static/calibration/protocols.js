// Runs a calibration on the screen. Each step resolves to a block of the log, timed on the server's clock.
import { button, clock, fill, h } from "../kit.js";
import { arithmeticQuestion, letterSeries } from "./questions.js";

const BLOCK_MS = 120_000;
const QUESTION_MS = 10_000;
const FEEDBACK_MS = 1200;
const LETTER_MS = 2500;
const LETTER_SHOWN_MS = 1000;
const TARGET_PCT = 90;
const MAX_REACTION_MS = 60_000; // the API's limit, which a key pressed in a suspended tab can exceed

/** What the steps share: where they draw, the clock, and ways to wait that end when the run is abandoned. */
export class Stage {
  constructor(element, offsetS, signal) {
    const zeroUtcS = Date.now() / 1000 + offsetS - performance.now() / 1000;
    Object.assign(this, { element, signal, utcS: (ms) => zeroUtcS + ms / 1000 });
  }

  /** `begin(resolve, signal)` starts something; its signal aborts once it has resolved. */
  until(begin) {
    const over = new AbortController();
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      this.signal.addEventListener("abort", () => reject(this.signal.reason), { signal: over.signal });
      begin(resolve, over.signal);
    }).finally(() => over.abort());
  }

  pause = (ms) => this.until((resolve) => setTimeout(resolve, ms));

  /** Resolves to the time of the frame that shows it, which is when a reaction time starts. */
  show(...children) {
    fill(this.element, ...children);
    return this.until((resolve) => (document.hidden ? resolve(performance.now()) : requestAnimationFrame(resolve)));
  }

  /** Resolves to {key, atMs} for the first of `keys` pressed or tapped, or to null at `endMs`. */
  answer(keys, endMs) {
    return this.until((resolve, signal) => {
      setTimeout(() => resolve(null), endMs - performance.now());
      const give = (key, event) => {
        if (!keys.includes(key) || event.repeat) return;
        event.preventDefault();
        resolve({ key, atMs: performance.now() });
      };
      addEventListener("keydown", (event) => give(event.key, event), { signal });
      // A click ends when the finger lifts, so it counts only where no pointer went down: from a screen reader.
      for (const type of ["pointerdown", "click"]) {
        const pressed = (event) => (type === "pointerdown" || !event.detail) && give(event.target.closest("[data-key]")?.dataset.key, event);
        this.element.addEventListener(type, pressed, { signal });
      }
    });
  }
}

const keyButton = (key, label = key) => button(label, null, { kind: "large", "data-key": key });

async function rest(stage, name, seconds, words) {
  const left = h("p.muted");
  const startMs = await stage.show(h("h2", {}, words), h(".calibration-prompt", { "aria-hidden": "true" }, "+"), left);
  const endMs = startMs + seconds * 1000;
  while (performance.now() < endMs) {
    fill(left, `${clock(Math.ceil((endMs - performance.now()) / 1000))} left`);
    await stage.pause(Math.min(1000, endMs - performance.now()));
  }
  return { name, start_utc_s: stage.utcS(startMs), end_utc_s: stage.utcS(endMs), trials: [] };
}

async function explain(stage, title, words) {
  await stage.until((resolve) => {
    const go = button("Start", resolve, { kind: "primary large" });
    fill(stage.element, h("h2", {}, title), h("p", {}, words), go);
    go.focus();
  });
}

function trialOf(stage, prompt, expected, shownMs, given) {
  const reaction_ms = given && Math.min(Math.max(0, given.atMs - shownMs), MAX_REACTION_MS);
  return { utc_s: stage.utcS(shownMs), prompt, expected, given: given?.key ?? null, reaction_ms };
}

function scoreboard({ right, asked }) {
  const percent = asked ? Math.round((100 * right) / asked) : 100;
  const meter = (label, value) => h("label", {}, `${label} ${value}%`, h("progress", { max: 100, value }));
  return h(".calibration-score", {}, meter("You", percent), meter("Target", TARGET_PCT));
}

async function arithmeticLevel(stage, level, completedBlocks) {
  if (level === 1) await explain(stage, "Arithmetic", "Every answer is a digit from 0 to 9: press its key or its button. You have 10 seconds a question. There are five levels of two minutes.");
  const earlierTrials = completedBlocks.flatMap((block) => block.trials);
  const score = { right: earlierTrials.filter(({ given, expected }) => given === expected).length, asked: earlierTrials.length };
  const [trials, digits, startMs] = [[], [..."0123456789"], performance.now()];
  const endMs = startMs + BLOCK_MS;
  const keypad = h(".calibration-keys", {}, digits.map((digit) => keyButton(digit)));
  const screen = (...middle) => stage.show(h("h2", {}, `Level ${level} of 5`), scoreboard(score), middle, keypad);
  while (performance.now() < endMs) {
    const { prompt, answer } = arithmeticQuestion(level);
    const timer = h(".calibration-timer.running", { style: `animation-duration:${QUESTION_MS}ms` });
    const shownMs = await screen(h(".calibration-prompt", { role: "status" }, `${prompt} = ?`), timer);
    const given = await stage.answer(digits, Math.min(shownMs + QUESTION_MS, endMs));
    if (!given && shownMs + QUESTION_MS > endMs) break; // cut short by the level's end, which is no failure
    trials.push(trialOf(stage, prompt, `${answer}`, shownMs, given));
    const right = given?.key === `${answer}`;
    score.asked += 1;
    score.right += right;
    const verdict = right ? "Right" : given ? "Wrong" : "Too slow";
    await screen(h(`.calibration-prompt.tone-${right ? "good" : "bad"}`, { role: "status" }, verdict), h(".calibration-timer"));
    await stage.pause(Math.min(FEEDBACK_MS, endMs - performance.now()));
  }
  return { name: `level ${level}`, start_utc_s: stage.utcS(startMs), end_utc_s: stage.utcS(endMs), trials };
}

async function nBack(stage, back) {
  const when = back === 1 ? "the one just before it" : `the one ${back} letters earlier`;
  await explain(stage, `${back}-back`, `Letters appear one at a time, for two minutes. Press the space bar, or Match, when a letter is the same as ${when}.`);
  const [trials, prompt, match] = [[], h(".calibration-prompt", { role: "status" }), keyButton(" ", "Match")];
  const screen = () => stage.show(h("h2", {}, `Same as ${when}?`), prompt, match);
  const startMs = performance.now();
  for (const [place, { letter, matches }] of letterSeries(back, BLOCK_MS / LETTER_MS).entries()) {
    const endMs = startMs + (place + 1) * LETTER_MS;
    fill(prompt, letter);
    match.classList.remove("primary");
    const shownMs = await screen();
    setTimeout(() => fill(prompt), LETTER_SHOWN_MS);
    const given = await stage.answer([" "], endMs);
    match.classList.toggle("primary", given !== null);
    trials.push(trialOf(stage, letter, matches ? "match" : null, shownMs, given && { ...given, key: "match" }));
    await stage.pause(endMs - performance.now());
  }
  return { name: `${back}-back`, start_utc_s: stage.utcS(startMs), end_utc_s: stage.utcS(startMs + BLOCK_MS), trials };
}

const SIT_STILL = "Sit still, breathe as you always do, and rest your eyes on the cross";

// The steps of each kind, in order. A step is `(stage, completedBlocks) => block`, so a test can resume at any step.
export const PROTOCOLS = {
  rest: [(stage) => rest(stage, "rest", 180, SIT_STILL)],
  mist: [
    (stage) => rest(stage, "rest", 300, SIT_STILL),
    ...[1, 2, 3, 4, 5].map((level) => (stage, completedBlocks) => arithmeticLevel(stage, level, completedBlocks)),
    (stage) => rest(stage, "recovery", 180, "That was the last one. The target is there only to add pressure, and your score is no grade. Rest again"),
  ],
  nback: [(stage) => rest(stage, "rest", 60, SIT_STILL), (stage) => nBack(stage, 1), (stage) => nBack(stage, 3)],
};

/** Return whether `blocks` suffice for a result. The arithmetic test's final recovery is not analysed. */
export const hasRequiredBlocks = (kind, blocks) => blocks.length >= PROTOCOLS[kind].length - (kind === "mist" ? 1 : 0);
