// The dialog in which a person names one instant, or two, in each of two recordings.
import { ask, button, field, fill, h, select } from "../kit.js";
import { exact, secondsIn, timeOfDay } from "./times.js";

/** A time in one recording: typed, picked from its events or its transcript, or taken from its player. */
function momentPicker(page, bar, player) {
  const hint = h("span.hint");
  const time = h("input", { required: true, inputmode: "decimal", placeholder: "4:01.5", autocomplete: "off", "aria-label": `Time in ${bar.name}` });
  const explain = () => {
    const t_s = secondsIn(time.value);
    const range = `${exact(bar.span.start_s)} to ${exact(bar.span.end_s)}`;
    const now = bar.placement && page.view.wall_clock && t_s >= bar.span.start_s && t_s <= bar.span.end_s;
    hint.textContent = now ? `Now at ${timeOfDay(bar.placement.origin_s + t_s * bar.placement.scale, page.view.zone)}.` : `It runs from ${range}.`;
  };
  const set = (t_s) => ((time.value = exact(t_s)), explain());
  time.oninput = explain;
  explain();

  const landmarks = page.outlines[bar.id]?.landmarks ?? [];
  const choices = landmarks.map(({ t_s, kind, text }) => [t_s, `${exact(t_s)}  ${kind === "speech" ? `end of “${text}”` : text}`]);
  const wordPicker = h(".field", { hidden: true });
  const pickTime = ({ target }) => {
    if (!target.value) return;
    set(Number(target.value));
    if (player) player.currentTime = Math.max(0, target.value - 3);
  };
  const onchange = (event) => {
    pickTime(event);
    const { t_s, words = [] } = landmarks[event.target.selectedIndex - 1] ?? {};
    const wordChoices = words.map((word) => [word.t_s, `At the start of “${word.text}”`]);
    wordPicker.hidden = !words.length;
    fill(wordPicker, words.length > 0 && select({ onchange: pickTime, "aria-label": `Word in ${bar.name}` }, [[t_s, "At its end, or pick a word…"], ...wordChoices]));
  };
  const element = h(".field", {},
    h("span.label", {}, bar.name),
    landmarks.length > 0 && select({ onchange, "aria-label": `Moment in ${bar.name}` }, [["", "Pick a moment…"], ...choices]),
    wordPicker,
    time,
    player && button("Take the player's position", () => set(player.currentTime), { kind: "small" }),
    hint);
  const seconds = () => {
    const t_s = secondsIn(time.value);
    if (Number.isNaN(t_s)) throw new Error(`“${time.value}” is not a time. Write seconds, like 241.5, or minutes and seconds, like 4:01.5.`);
    if (t_s < bar.span.start_s - 60 || t_s > bar.span.end_s + 60) {
      throw new Error(`${bar.name} runs from ${exact(bar.span.start_s)} to ${exact(bar.span.end_s)} on its own clock, so ${time.value} is not in it.`);
    }
    return t_s;
  };
  return { element, seconds };
}

const playerOf = (page, bar) =>
  bar.audio_stream_id && h("audio", { controls: true, preload: "metadata", src: `${page.base}/media/${bar.audio_stream_id}`, "aria-label": bar.name });

export function askForPairing(page, bar, save) {
  const rank = (one) => (one.id === bar.paired_with_id ? 0 : 1 + !one.placement * 2 + (one.holds !== "log"));
  const others = page.view.recordings.filter((one) => one.id !== bar.id).sort((a, b) => rank(a) - rank(b));
  const partner = select({ onchange: start }, others.map((one) => [one.id, one.name]));
  const body = h(".stack.align-pairing");
  let pairs;

  function start() {
    const sides = [bar, others.find((one) => one.id === partner.value)];
    const players = sides.map((one) => playerOf(page, one));
    const addMoment = (title) => {
      pairs.push(sides.map((one, side) => momentPicker(page, one, players[side])));
      return h("fieldset.align-moment", {}, h("legend", {}, title), pairs.at(-1).map((picker) => picker.element));
    };
    const more = button("Add a second moment, to correct drift", () => more.replaceWith(addMoment("A second moment, far from the first")), { kind: "quiet small", symbol: "plus" });
    pairs = [];
    fill(body, players, addMoment("The same moment in both"), more);
  }
  start();

  const submit = () => save({ other_id: partner.value, moments: pairs.map(([own, other]) => ({ own_s: own.seconds(), other_s: other.seconds() })) });
  return ask(`Pair a moment of ${bar.name}`, [field("With", partner), body], { action: "Place it", submit });
}
