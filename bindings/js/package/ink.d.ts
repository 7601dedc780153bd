import type { Event, World } from "./index.js";

/** As much of inkjs's `Story` as is used. */
export interface Story {
  BindExternalFunctionGeneral(name: string, call: (...values: any) => unknown, lookaheadSafe?: boolean): void;
}

/**
 * Binds the functions that `parlour.ink` declares. `happened` hears each event that comes of what the story does.
 * For a world that is replaced when a save is opened, pass a function that gives the current one.
 */
export function bindInk(story: Story, world: World | (() => World), happened?: (event: Event) => void): void;
