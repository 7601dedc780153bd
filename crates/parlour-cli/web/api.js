// The one door to the engine.
/** @import { Reply } from "./types" */

/** The engine said no, or is not there. Its message is for the user. */
export class Refusal extends Error {}

/** @param {object} request @returns {Promise<any>} A reply, or a list of them for a list. */
async function send(request) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch("editor" in request ? "editor" : "api", options).catch(() => {
    throw new Refusal("The inspector has stopped. Start it again, and reload this page.");
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** @template T @param {object} request @returns {Promise<T>} */
export async function ask(request) {
  const reply = await send(request);
  if (reply.error) throw new Refusal(reply.message);
  return reply.ok;
}

/** For what only some worlds can answer. @template T @param {object} request @returns {Promise<T | undefined>} */
export const askIfAny = async (request) => (await send(request)).ok;

/** Many requests in one trip. @template T @param {object[]} requests @returns {Promise<Reply<T>[]>} */
export const askAll = (requests) => send(requests);

/** Calls that come while some work is under way are answered by one more, with the last one's arguments.
 * @template {unknown[]} A @param {(...given: A) => Promise<unknown>} work @returns {(...given: A) => Promise<void>} */
export function oneAtATime(work) {
  let [isBusy, next] = [false, /** @type {A | undefined} */ (undefined)];
  return async (...given) => {
    next = given;
    if (isBusy) return;
    try {
      for (isBusy = true; next;) {
        const own = next;
        next = undefined;
        await work(...own);
      }
    } finally {
      isBusy = false;
    }
  };
}
