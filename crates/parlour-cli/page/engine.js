// Calls the runtime, whose functions each take bytes and give bytes.

/** @typedef {Record<string, (...numbers: number[]) => number> & { memory: WebAssembly.Memory }} Exports */
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The engine would not do as it was asked. */
export class Refusal extends Error {}

/** @param {string} id */
async function unpacked(id) {
  const letters = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const runtime = /** @type {Exports} */ ((await WebAssembly.instantiate(await unpacked("runtime"))).instance.exports);

/** @param {string} name @param {Uint8Array} given @param {number[]} numbers */
function call(name, given = new Uint8Array(), ...numbers) {
  // Memory moves as it grows, so it is looked up after each call.
  const room = runtime.room(given.length) >>> 0;
  new Uint8Array(runtime.memory.buffer).set(given, room);
  const start = runtime[name](...numbers) >>> 0;
  const length = runtime.answer_length();
  return new Uint8Array(runtime.memory.buffer).slice(start, start + length);
}

/** @param {Uint8Array} bytes */
function answer(bytes) {
  const { ok, error, message } = JSON.parse(decoder.decode(bytes));
  if (error) throw new Refusal(message);
  return ok;
}

call("install", new Uint8Array(await unpacked("world")));

/** @param {number} seed @param {number | null} cast */
export const begin = (seed, cast) => answer(call("begin", undefined, seed, cast ?? 0));
/** @param {Uint8Array} world */
export const restore = (world) => answer(call("restore", world));
export const save = () => call("save");
export const pass = () => answer(call("pass"));
/** @param {object} command */
export const execute = (command) => answer(call("request", encoder.encode(JSON.stringify(command))));
/** @param {string} query @param {object} fields */
export const ask = (query, fields = {}) => execute({ query, ...fields });
/** One of the engine's phrases, which an author can replace or translate. @param {string} name @param {(string | number)[]} handed */
export const words = (name, ...handed) => decoder.decode(call("phrase", encoder.encode(JSON.stringify([name, ...handed].map(String)))));
