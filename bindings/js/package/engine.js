// Calls the C interface of the WebAssembly module, whose header has the rules of ownership.

/** @typedef {Record<string, (...values: (number | bigint)[]) => number> & {memory: WebAssembly.Memory}} Exports */
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class ParlourError extends Error {
  /** @param {{error: string, message: string, detail?: unknown}} refusal */
  constructor({ error, message, detail }) {
    super(message);
    this.name = "ParlourError";
    this.kind = error;
    this.problems = [detail].flat().filter((own) => typeof own === "object");
  }
}

export class Engine {
  /** What was borrowed for the arguments of the call in hand. @type {[number, number][]} */
  #rooms = [];

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.c = /** @type {Exports} */ (instance.exports);
  }

  /** Made afresh each time, since memory moves as it grows. */
  get view() {
    return new DataView(this.c.memory.buffer);
  }

  /** A copy in the module's memory, with a zero after it, which lasts until the next call ends. @param {string | Uint8Array} value */
  put(value) {
    const bytes = typeof value === "string" ? encoder.encode(value) : value;
    const words = (bytes.length >>> 3) + 1;
    const room = this.c.parlour_borrow_room(words) >>> 0;
    this.#rooms.push([room, words]);
    new Uint8Array(this.c.memory.buffer).set(bytes, room);
    return room;
  }

  /** Calls a function that gives one result of up to eight bytes. @param {string} name @param {(number | bigint)[]} values */
  callForEight(name, values) {
    const [low, high] = this.#invoke(name, values, 2, 1);
    return new DataView(Uint32Array.of(low, high).buffer);
  }

  /** @param {number} at */
  text(at) {
    const bytes = new Uint8Array(this.c.memory.buffer, at >>> 0);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {string} name @param {(number | bigint)[]} values @param {number} results How many pointers to results follow the values. */
  call(name, values, results = 0) {
    return this.#invoke(name, values, results, results);
  }

  /** @param {string} name @param {(number | bigint)[]} values @param {number} words How many to read back. @param {number} pointers */
  #invoke(name, values, words, pointers) {
    const first = this.put(new Uint8Array(4 * words));
    const places = Array.from({ length: words }, (_, index) => first + 4 * index);
    try {
      if (this.c[`parlour_${name}`](...values, ...places.slice(0, pointers)) !== 0) throw new ParlourError(JSON.parse(this.text(this.c.parlour_error_json())));
      return places.map((place) => this.view.getUint32(place, true));
    } finally {
      for (const room of this.#rooms.splice(0)) this.c.parlour_return_room(...room);
    }
  }
}
