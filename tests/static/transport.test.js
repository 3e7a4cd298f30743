import "./support/dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Transport } from "../../static/room/transport.js";

const MEDIA = { url: "/first.wav", name: "first.wav", origin_s: 10, scale: 1, duration_s: 20 };

/** Return a Transport over 0 to 100 s, and a function that advances the clock and runs one animation frame. */
function createTransport(context, mediaList = []) {
  let nowMs = 0;
  let frameCallback = null;
  context.mock.method(performance, "now", () => nowMs);
  globalThis.requestAnimationFrame = (callback) => {
    frameCallback = callback;
  };
  globalThis.cancelAnimationFrame = () => {
    frameCallback = null;
  };
  function advanceClock(duration_s) {
    nowMs += duration_s * 1000;
    frameCallback?.();
  }
  const transport = new Transport();
  const stage = document.createElement("div");
  transport.span = { start_s: 0, end_s: 100 };
  transport.setMedia(mediaList, stage);
  return { transport, stage, advanceClock };
}

test("a seek is clamped to the span", (context) => {
  const { transport } = createTransport(context);
  transport.seek(-5);
  assert.equal(transport.t, 0);
  transport.seek(500);
  assert.equal(transport.t, 100);
});

test("with no media the playhead follows the clock at the playback rate, until paused", (context) => {
  const { transport, advanceClock } = createTransport(context);
  transport.rate = 2;
  transport.play();
  advanceClock(3);
  transport.pause();
  advanceClock(3);
  assert.equal(transport.t, 6);
});

test("playback stops at the end of the span and restarts from its start", (context) => {
  const { transport, advanceClock } = createTransport(context);
  transport.play({ start_s: 99 });
  advanceClock(5);
  assert.deepEqual([transport.t, transport.playing], [100, false]);
  transport.play();
  assert.deepEqual([transport.t, transport.playing], [0, true]);
});

test("a clip stops at its end, unless a seek cancels it", (context) => {
  const { transport, advanceClock } = createTransport(context);
  transport.play({ start_s: 40, end_s: 42 });
  advanceClock(1);
  assert.equal(transport.playing, true);
  advanceClock(1);
  assert.deepEqual([transport.t, transport.playing], [42, false]);

  transport.play({ start_s: 40, end_s: 42 });
  transport.seek(41);
  advanceClock(5);
  assert.deepEqual([transport.t, transport.playing], [46, true]);
});

test("a recording that covers the playhead is the clock, through its origin and scale", (context) => {
  const { transport, stage, advanceClock } = createTransport(context, [{ ...MEDIA, scale: 2 }]);
  const audio = stage.firstChild;
  transport.play({ start_s: 14 });
  assert.deepEqual([audio.currentTime, audio.paused], [2, false]);
  audio.currentTime = 3;
  advanceClock(30);
  assert.equal(transport.t, 16);
});

test("a recording plays only while it covers the playhead", (context) => {
  const { transport, stage, advanceClock } = createTransport(context, [MEDIA]);
  const audio = stage.firstChild;
  transport.play();
  assert.equal(audio.paused, true);
  advanceClock(11);
  assert.deepEqual([audio.currentTime, audio.paused], [1, false]);
  transport.seek(31);
  assert.equal(audio.paused, true);
});

test("a second recording is resynchronised only when it drifts past the limit", (context) => {
  const { transport, stage, advanceClock } = createTransport(context, [MEDIA, { ...MEDIA, url: "/second.wav" }]);
  const [first, second] = stage.children;
  transport.play({ start_s: 15 });
  first.currentTime = 5.125;
  advanceClock(0.125);
  assert.equal(second.currentTime, 5);
  first.currentTime = 6;
  advanceClock(0.875);
  assert.equal(second.currentTime, 6);
});

test("a new media list keeps the playing element and removes absent ones", (context) => {
  const { transport, stage } = createTransport(context, [MEDIA, { ...MEDIA, url: "/second.wav" }]);
  const audio = stage.firstChild;
  transport.play({ start_s: 15 });
  transport.setMedia([{ ...MEDIA }], stage);
  assert.equal(stage.children.length, 1);
  assert.ok(stage.firstChild === audio);
  assert.equal(audio.paused, false);
});
