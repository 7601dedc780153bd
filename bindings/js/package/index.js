/** @import { Files, Options } from "./index.js" */
import { Calls } from "./calls.js";
import { Engine, ParlourError } from "./engine.js";

export { ParlourError };

/** @type {Promise<Engine> | undefined} */
let starting;
const forgotten = new FinalizationRegistry((/** @type {() => void} */ free) => free());

/** @param {string | URL} address */
async function read(address) {
  if (String(address).startsWith("file:")) {
    // In a variable and marked, so that a bundler for the browser leaves it alone.
    const files = "node:fs/promises";
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(new URL(address));
  }
  const response = await fetch(address);
  // A development server answers for a missing file with its front page.
  if (response.ok && !response.headers.get("content-type")?.startsWith("text/html")) return response.arrayBuffer();
  throw new ParlourError({ error: "request", message: `there is no WebAssembly at ${address}; give \`init\` the address of "parlour/parlour.wasm"` });
}

/** @param {BufferSource | string | URL} wasm */
async function start(wasm) {
  const bytes = typeof wasm === "string" || wasm instanceof URL ? await read(wasm) : wasm;
  return new Engine((await WebAssembly.instantiate(/** @type {BufferSource} */ (bytes))).instance);
}

/** @param {BufferSource | string | URL} [wasm] */
export async function init(wasm) {
  starting ??= start(wasm ?? new URL("./parlour.wasm", import.meta.url));
  await starting.catch((error) => {
    starting = undefined;
    throw error;
  });
}

/** @template T @param {Engine} engine @param {Files} source @param {(files: number) => T} use */
function withFiles(engine, source, use) {
  const files = engine.c.parlour_files_new();
  try {
    if (typeof source === "string") engine.call("files_add_sample", [files, engine.put(source)]);
    for (const [name, contents] of typeof source === "string" ? [] : Object.entries(source)) {
      const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
      engine.call("files_add", [files, engine.put(name), engine.put(bytes), bytes.length]);
    }
    return use(files);
  } finally {
    engine.c.parlour_files_free(files);
  }
}

/** Laid out as `ParlourOptions`. @param {Engine} engine @param {Options} options */
function putOptions(engine, { seed = 1, locale = "", without = [], set = {}, cast = 0, skipInvalid = false }) {
  const fields = new DataView(new ArrayBuffer(32));
  const parameters = Object.entries(set).map((own) => own.join("=")).join("\n");
  fields.setBigUint64(0, BigInt(seed), true);
  [engine.put(locale), engine.put(without.join()), engine.put(parameters), cast, Number(skipInvalid)].forEach((value, index) => fields.setUint32(8 + 4 * index, value, true));
  return engine.put(new Uint8Array(fields.buffer));
}

export class World extends Calls {
  #engine;
  #handle;

  /** @param {Engine} engine @param {number} handle */
  constructor(engine, handle) {
    super();
    this.#engine = engine;
    this.#handle = handle;
    forgotten.register(this, engine.c.parlour_free.bind(null, handle), this);
  }

  /** @param {Files} source @param {Options} options */
  static async load(source, options = {}) {
    await init();
    const [engine, { save }] = [/** @type {Engine} */ (await starting), options];
    const [handle] = withFiles(engine, source, (files) =>
      engine.call(save ? "restore" : "load", [files, putOptions(engine, options), ...(save ? [engine.put(save), save.length] : [])], 1));
    return new World(engine, handle);
  }

  /** @param {string} name @param {number} results @param {number[]} values */
  #call(name, results, ...values) {
    return this.#engine.call(name, [this.#handle, ...values], results);
  }

  /** @param {object} request */
  request(request) {
    const answer = JSON.parse(this.#engine.text(this.#call("request", 1, this.#engine.put(JSON.stringify(request)))[0]));
    if (answer.error) throw new ParlourError(answer);
    return answer.ok;
  }

  /** @param {number} steps */
  advance(steps) {
    for (let step = 0; step < steps; step++) this.#call("step", 0, 0);
  }

  tick() {
    const [rows, count] = this.#call("tick", 2);
    return Float64Array.from(new BigInt64Array(this.#engine.c.memory.buffer, rows, 7 * count), Number);
  }

  /** @param {number} fact @param {number} first */
  readFact(fact, first, second = 0) {
    return this.#engine.callForEight("read_fact", [this.#handle, ...[fact, first, second].map(BigInt)]).getFloat64(0, true);
  }

  /** @param {string} conditions */
  prepare(conditions) {
    return Number(this.#engine.callForEight("prepare", [this.#handle, this.#engine.put(conditions)]).getBigInt64(0, true));
  }

  /** @param {number} prepared */
  test(prepared, x = 0, y = 0, z = 0) {
    return this.#engine.call("test", [this.#handle, ...[prepared, x, y, z].map(BigInt)], 1)[0] !== 0;
  }

  /** @param {ArrayLike<number>} people @param {ArrayLike<number>} coordinates */
  movePeople(people, coordinates) {
    if (coordinates.length !== 2 * people.length) throw new ParlourError({ error: "argument", message: "there must be an x and a y for each person" });
    const lists = [BigInt64Array.from(people, BigInt), Float64Array.from(coordinates)];
    this.#call("move_people", 0, ...lists.map((list) => this.#engine.put(new Uint8Array(list.buffer))), people.length);
  }

  /** @param {string} name @param {unknown[]} values */
  callFromScript(name, ...values) {
    const texts = Uint32Array.from(values, (value) => this.#engine.put(String(value)));
    const [answer] = this.#call("call_from_script", 1, this.#engine.put(name), this.#engine.put(new Uint8Array(texts.buffer)), texts.length);
    return JSON.parse(this.#engine.text(answer));
  }

  positions() {
    const [cells, count] = this.#call("positions", 2);
    return new Int32Array(this.#engine.c.memory.buffer, cells, 2 * count).slice();
  }

  save() {
    const [bytes, length] = this.#call("save", 2);
    return new Uint8Array(this.#engine.c.memory.buffer, bytes, length).slice();
  }

  fork() {
    return new World(this.#engine, this.#call("fork", 1)[0]);
  }

  /** @param {Files} source */
  reload(source) {
    withFiles(this.#engine, source, (files) => this.#call("reload", 0, files));
  }

  notes() {
    return JSON.parse(this.#engine.text(this.#call("notes", 1)[0]));
  }

  free() {
    forgotten.unregister(this);
    this.#engine.c.parlour_free(this.#handle);
    this.#handle = 0;
  }
}
