// What the page knows of the world, and how its parts tell each other of a change.
/** @import { Frame, Happening, Outline, Question } from "./types" */
import { ask } from "./api.js";

export const state = {
  outline: /** @type {Outline} */ (await ask({ inspector: "outline" })),
  frame: /** @type {Frame} */ (await ask({ inspector: "frame" })),
  /** Whom the side panel is about. */
  chosen: "",
  /** Whom the player is talking to. */
  partner: "",
  /** The kept game that this one is compared with. */
  against: "",
  isPlaying: false,
  stepsASecond: 1,
  names: /** @type {Map<string, string>} */ (new Map()),
};

/** What the shell does when a panel asks. `app.js` fills these in. */
export const shell = {
  /** @type {(isNewOutline: boolean) => void} */
  show: () => {},
  /** @type {(tab: string) => void} */
  open: () => {},
  /** @type {(tab: string) => boolean} */
  isOpen: () => false,
  /** @type {(step: number) => void} */
  goTo: () => {},
  /** @type {(source: import("./types").Source) => void} */
  edit: () => {},
  /** @type {(message: string, action?: HTMLElement) => void} */
  notify: () => {},
  /** @type {(question: Question) => void} */
  explain: () => {},
};

function takeCast() {
  const cast = state.outline.characters;
  state.names = new Map(cast.map((own) => [own.id, own.name]));
  if (!state.names.has(state.chosen)) state.chosen = (cast.find((own) => own.player) ?? cast[0])?.id ?? "";
}
takeCast();

/** @param {string | undefined} id */
export const nameOf = (id) => state.names.get(id ?? "") ?? state.outline.entities.find((own) => own.id === id)?.name ?? id ?? "";

/** An id as the language needs it written, since it may have spaces. @param {string} id */
export const quoted = (id) => (/^\p{Lu}\w*$/u.test(id) ? id : JSON.stringify(id));

/** @param {string} layer */
export const uses = (layer) => state.outline.layers.includes(layer);

/** Everyone, by name, for a list to choose from. @returns {[string, string][]} */
export const everyone = () => [...state.names].sort((one, other) => one[1].localeCompare(other[1], "en", { numeric: true }));

/** @param {string} id */
export function choose(id) {
  if (!state.names.has(id) && state.outline.entities.some((own) => own.id === id)) return shell.open(state.outline.entities.find((own) => own.id === id)?.nature === "group" ? "Groups" : "Things");
  state.chosen = id;
  shell.open("Character");
  shell.show(false);
}

/** A click on a figure. In the middle of a conversation, it turns to them. @param {string} id */
export function pick(id) {
  if (!shell.isOpen("Play") || !state.frame.player || id === state.frame.player) return choose(id);
  state.partner = id;
  shell.show(false);
}

/** Fetches the present, after going to a step if one is given. @param {number} [step] */
export async function look(step) {
  /** @type {Frame} */
  const frame = await ask({ inspector: "frame", step });
  const isNewOutline = frame.revision !== state.frame.revision;
  if (isNewOutline) {
    state.outline = await ask({ inspector: "outline" });
    takeCast();
  }
  const isNewlyAsked = frame.prompts.length > 0 && frame.step !== state.frame.step;
  state.frame = frame;
  if (isNewlyAsked) {
    [state.isPlaying, state.partner] = [false, frame.prompts[0].asker];
    shell.open("Play");
  }
  if (frame.reached) state.isPlaying = false;
  shell.show(isNewOutline);
  // Whoever walks up to someone greets them, unless they have been spoken to first.
  if (frame.reached && frame.prompts.length === 0) await command({ command: "say", speaker: frame.player, listener: frame.reached, text: "Hello." });
}

/** @param {object} command */
export async function command(command) {
  /** @type {Happening[]} */
  const events = await ask(command);
  await look();
  return events;
}
