import { Calls, type Event, type Migration, type Problem } from "./calls.js";
export type * from "./calls.js";

/** The name of a sample, or a world's files by name. */
export type Files = string | Record<string, string | Uint8Array>;

export interface Options {
  /** Picks the story. The default is 1. */
  seed?: number | bigint;
  /** The size of a generated cast. */
  cast?: number;
  /** Layers to switch off. */
  without?: string[];
  /** Values for the world's parameters. */
  set?: Record<string, string | number>;
  locale?: string;
  /** Leaves out what has errors, and runs the rest. */
  skipInvalid?: boolean;
  /** A game to go on from, even if the source has been edited since. */
  save?: Uint8Array;
}

export class ParlourError extends Error {
  kind: "invalid" | "request" | "save" | "replay" | "fault" | "argument";
  /** For faulty source, each with its file and line. */
  problems: Problem[];
}

/** Only needed where the package cannot fetch its own `parlour.wasm`: give it that file's address, or its bytes. */
export function init(wasm?: BufferSource | string | URL): Promise<void>;

export class World extends Calls {
  private constructor();
  static load(files: Files, options?: Options): Promise<World>;
  /** Any command or query, as plain JSON. */
  request(request: object): unknown;
  /** Plays some steps, and gives no events. */
  advance(steps: number): void;
  /**
   * Plays a step, and gives seven numbers for each event that the game has subscribed to: its id, its step, the
   * `nameCode` of its kind and of its name, the handles of its actor and its target, and 1 for accepted or -1 for
   * rejected. Whatever is absent is 0.
   */
  tick(): Float64Array;
  /** A fact of one person, or between two, by handles. True is 1, false is 0, and unset is NaN. */
  readFact(fact: number, first: number, second?: number): number;
  /** Reads some conditions once, such as `liking(x, y) > 0.3`. Prepare them again after a reload. */
  prepare(conditions: string): number;
  /** Whether prepared conditions hold. Give a handle for each of `x`, `y` and `z` that they have. */
  test(prepared: number, x?: number, y?: number, z?: number): boolean;
  /** Says where some people are. The coordinates are an x and then a y for each handle. */
  movePeople(people: ArrayLike<number>, coordinates: ArrayLike<number>): void;
  /** One of the functions that dialogue scripts have. One that acts gives its events. */
  callFromScript(name: string, ...values: unknown[]): boolean | number | string | Event[];
  /** An x and a y for everyone, in the order of `characters`. */
  positions(): Int32Array;
  /** The game as bytes, which open in any language. */
  save(): Uint8Array;
  /** A copy that goes its own way. */
  fork(): World;
  /** Goes on with edited source. If that has errors, the world is as it was. */
  reload(files: Files): void;
  /** The source's warnings, and what had to change when a save was last opened or the source reloaded. */
  notes(): { problems: Problem[]; migration: Migration | null };
  /** Lets its memory go now, and not when it is collected. */
  free(): void;
}
