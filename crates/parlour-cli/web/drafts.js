// What has been typed and not saved. The browser keeps a copy too, which outlasts a reload of the page.
import { shell, state } from "./state.js";

/** `base` is the text that it began from. @typedef {{base: string, text: string}} Draft */

/** This page's own, by file. Another page on the same world has others. @type {Map<string, Draft>} */
const own = new Map();
/** @param {string} file */
const keyOf = (file) => JSON.stringify(["draft", state.outline.home, file]);

export const drafts = {
  /** @param {string} file @returns {Draft | null} */
  of: (file) => own.get(file) ?? JSON.parse(localStorage.getItem(keyOf(file)) ?? "null"),

  /** @param {string} file @param {string} base @param {string} text */
  keep(file, base, text) {
    const isMine = localStorage.getItem(keyOf(file)) === JSON.stringify(own.get(file));
    if (text === base) {
      own.delete(file);
      if (isMine) localStorage.removeItem(keyOf(file));
      return;
    }
    own.set(file, { base, text });
    try {
      localStorage.setItem(keyOf(file), JSON.stringify({ base, text }));
    } catch {
      shell.notify("The browser has no room for a copy of this text, so save it before you reload the page.");
    }
  },
};
