// The parts of the engine's JSON that the page reads, and what it keeps of a game.
export interface Line { speaker: string | null; text: string; tags: string[] }
export interface Scene { event: number; step: number; kind: string; text: string | null; lines: Line[]; lie?: boolean }
export interface Gauge { name: string; value: number; low: number; high: number }
export interface Face {
  id: string; name: string; about?: string | null; pronoun?: string | null; emotion?: string | null; expression?: string | null;
  in_sight?: boolean; at_hand?: boolean; asleep?: boolean; dead?: boolean; position?: [number, number] | null; gauges?: Gauge[];
}
export interface Jotting { text: string; about: string[]; learned: string; sources: string[]; origin: string | null; believed: boolean }
export interface Character { id: string; name: string; about: string | null; player: boolean; offstage: boolean; dead: boolean }
export interface Goal { id: string; name: string; about: string | null; player: string | null; won: boolean; lost?: boolean; needs: { text: string; met: boolean }[] }
export interface Prompt { character: string; asker: string; guise?: string; exchange: string; event: number | null; line: Line | null; responses: { id: string; text: string; spoken: boolean }[] }
export interface Course { day: number | null; day_name: string | null; lead: string | null; leads: string[]; chapter: { name: string; steps_left: number | null; directed: boolean } | null }
export interface Time { day: number; minute: number; steps_a_day: number }
export interface Plan { rows: string[]; places: { kind: string; name: string; cells: [number, number][] }[] }
export interface Settings { players: string[]; seed: number | null; cast: number | null; wishesFirst: boolean }

/** A line with its speaker as they looked at the time. */
export interface Speech { text: string; tags: string[]; face: Face | null }
/** One paragraph of the story: a scene, or else a word from the page itself. */
export interface Passage { kind: string; event?: number; text: string | null; speeches?: Speech[]; items?: string[]; lie?: boolean }

export interface Progress {
  player: string;
  seed: number;
  passages: Passage[];
  /** The first event that has not been told. */
  next: number;
  /** The step up to which the others are owed their turns. */
  until: number;
  /** Whom the player is talking to. */
  company: string | null;
}
export interface Saved extends Progress {
  world: Uint8Array;
  /** Tells this save from any other, so that a stale tab does not write over it. */
  stamp?: number;
}
