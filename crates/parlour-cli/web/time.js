// Play, pause, step, speed and the scrubber.
import { fork } from "./compare.js";
import { button, h, select } from "./dom.js";
import { when } from "./events.js";
import { look, shell, state } from "./state.js";

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 30, 100, 1000];
/** In milliseconds: between frames while playing, and between looks for an edit while paused. */
const [BEAT, REST] = [50, 700];
/** Walking up to someone goes at this many steps a second at least. */
const BRISK = 10;

/** @param {HTMLElement} home @returns {() => void} Brings the controls up to date. */
export function timeControls(home) {
  const { time } = state.frame;
  // A scene needs time to be read; a day should pass in a few minutes.
  const wanted = state.outline.map && time ? Math.min(Math.max(time.steps_a_day / 300, 2), 10) : 0.5;
  state.stepsASecond = SPEEDS.find((speed) => speed >= wanted) ?? 1;
  /** Where the user has asked to be, until we are there. @type {number | undefined} */
  let target;
  let [owed, looked, isLooking] = [0, performance.now(), false];

  /** @param {number} step */
  function goTo(step) {
    [state.isPlaying, target] = [false, Math.max(step, state.frame.first)];
    beat();
  }
  shell.goTo = goTo;
  const stepBy = (/** @type {number} */ steps) => goTo((target ?? state.frame.step) + steps);
  function toggle() {
    [state.isPlaying, owed, looked] = [!state.isPlaying, 1, performance.now()];
    shell.show(false);
  }

  async function beat() {
    const passed = performance.now() - looked;
    if (isLooking || (!state.isPlaying && target === undefined && (passed < REST || document.hidden))) return;
    looked += passed;
    // Steps that the engine could not keep up with are not made up for.
    if (state.isPlaying) owed += (Math.min(passed, 250) * Math.max(state.stepsASecond, state.frame.sought ? BRISK : 0)) / 1000;
    const steps = state.isPlaying ? Math.floor(owed) : 0;
    if (state.isPlaying && steps === 0) return;
    const asked = target;
    [owed, isLooking] = [owed - steps, true];
    try {
      await look(asked ?? (steps > 0 ? state.frame.step + steps : undefined));
      if (target === asked && state.frame.step === asked) target = undefined;
    } catch (error) {
      target = undefined;
      throw error;
    } finally {
      isLooking = false;
    }
  }
  setInterval(beat, BEAT);

  const playing = button("", toggle, { class: "primary", title: "Key: K" });
  const scrubber = h("input", { type: "range", "aria-label": "Step" });
  scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
  const clock = h("span", { class: "clock" });
  home.append(
    button("‹", () => stepBy(-1), { "aria-label": "Step back", title: "Step back. Key: J" }), playing,
    button("›", () => stepBy(1), { "aria-label": "Step on", title: "Step on. Key: L" }),
    select("Speed", SPEEDS.map((speed) => [String(speed), `${speed} a second`]), (speed) => (state.stepsASecond = Number(speed)), String(state.stepsASecond)),
    scrubber, clock, button("Fork", fork, { title: "Keep this game, and try another way from here", "data-once": true }));

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = { k: toggle, j: () => stepBy(-1), l: () => stepBy(1) };
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("select, textarea, input:not([type=range])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    keys[event.key]?.();
  });

  return () => {
    const { step, first, last, time } = state.frame;
    const label = state.isPlaying ? "Pause" : "Play";
    if (playing.textContent !== label) playing.textContent = label;
    Object.assign(scrubber, { min: first, max: Math.max(last, target ?? 0), value: target ?? step });
    clock.replaceChildren(time ? h("b", {}, when({ step, time })) : "", ` step ${step}`);
  };
}
