/** @import { Event, World } from "./index.js" */
/** @import { Story } from "./ink.js" */
import { functions } from "./functions.js";

/** @param {Story} story @param {World | (() => World)} world @param {(event: Event) => void} [happened] */
export function bindInk(story, world, happened) {
  for (const [name, { acts }] of Object.entries(functions)) {
    const call = (/** @type {unknown[]} */ values) => {
      const answer = (typeof world === "function" ? world() : world).callFromScript(name, ...values);
      if (!Array.isArray(answer)) return answer;
      for (const event of answer) happened?.(event);
      return null;
    };
    // Ink runs ahead of the line that it shows, and may then do so again. What acts must wait its turn.
    story.BindExternalFunctionGeneral(name, call, !acts);
  }
}
