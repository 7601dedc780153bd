// The parts of the front door's JSON that the page reads. `docs/embedding.md` has the whole.
export type Value = number | boolean | null;
export type Cell = [number, number];
export interface Source { file: string; line: number }
export interface Problem extends Partial<Source> { severity: string; message: string; help?: string; excerpt?: string[] }
export interface Time { day: number; minute: number; steps_a_day: number; steps_a_second: number }
export interface Character { id: string; name: string; about?: string; player: boolean; offstage: boolean }
export interface Topic { id: string; name: string; scale: string[] }
export interface Kind { id: string; sort: string; people: number; range?: number[]; can_be_told: boolean }
export interface Place { kind: string; name: string; cells: Cell[] }
export interface Atlas { rows: string[]; places: Place[] }
export interface Migration { notes: { fate: string; what: string; name: string; detail: string }[] }
export interface Reply<T> { ok?: T; error?: string; message?: string; detail?: unknown }
export interface Outline {
  title?: string; about?: string; layers: string[]; looks: Record<string, [string, number][]>; characters: Character[];
  map?: Atlas; exchanges: { id: string; name: string; directed: boolean }[]; topics: Topic[]; stories: string[]; has_schemes: boolean;
  has_plots: boolean; has_lives: boolean; has_families: boolean; files: string[]; home: string; is_behind: boolean; can_compare_edit: boolean;
  kinds: Kind[]; entities: Entity[]; edit?: Reply<Migration>; problems: Problem[]; is_on_disk: boolean;
}
export interface Body { emotion?: string; face?: string; posture?: string; gesture?: string; gaze?: string }
export interface Person {
  id: string; body?: Body; position?: Cell; facing?: Cell; moving?: boolean; roles?: string[]; place?: string;
  goal?: string; action?: string; carries?: string[]; asleep?: boolean;
}
export interface Feeling { emotion: string; intensity: number; toward?: string }
export interface Feelings { personality: Record<string, number>; felt: Feeling[]; shown: Feeling[]; mood: { name?: string } }
/** A fact as the language writes it, and in plain words. */
export interface Worded { fact: string; words?: string }
export interface Belief extends Worded {
  value: Value; text?: string; learned: string; source?: string; origin?: string; confidence: number;
  believed: boolean; event?: number; place?: string; set_aside?: boolean;
}
export interface Memory { text: string; belief: Belief; until: number | null }
export interface Entity { id: string; name: string; nature: string; people: string[]; owners: string[]; place?: string }
export interface Regard { value: number; shares: { amount: number; text: string }[] }
export interface View { name: string; attitude: number; opinion: number; uncertainty: number }
export interface Opinions { topic: Topic; views: View[]; polarisation: number; gap: number }
export interface Discussion { start: View[]; rounds: { clusters: string[][]; consensus: boolean; views: View[] }[] }
export interface Change extends Worded { name: string; people: string[]; before: Value; after: Value }
export interface Happening {
  id: number; step: number; kind: string; text: string; time?: Time; actor?: string; target?: string; name?: string;
  lines?: { speaker?: string; listener?: string; text: string }[]; changes?: Change[]; labels?: string[];
  belief?: Belief; discussion?: Discussion; roles?: Record<string, string>; witnesses?: string[]; glimpsed_by?: string[];
  guise?: string; place?: string; outcome?: string; interest?: number;
}
export interface Frame {
  step: number; first: number; last: number; next_event: number; time?: Time; revision: number; forks: { name: string; kept: { name: string; parted: number }[] };
  player: string | null; sought: string | null; reached: string | null;
  people: Person[]; latest: Happening[]; prompts: Prompt[];
}
export interface Prompt {
  character: string; asker: string; exchange: string; line?: { text: string }; responses: { id: string; text: string; spoken: boolean }[];
}
export interface Ground extends Worded { value: Value; event?: number; source?: Source }
export interface Reason { rule: string; weight: number; source?: Source; facts?: Ground[] }
export interface Weighing { total: number; reasons: Reason[] }
export interface Because extends Happening {
  source?: Source; desire?: Weighing; response?: Weighing; appraisals?: Reason[]; displays?: Reason[]; facts?: Ground[];
  because?: Because[]; faded: boolean; forgotten: number[];
}
export interface FactStory extends Worded { value: Value; began_as: Value; source?: Source; partly_forgotten: boolean; because: Because[] }
export interface WhyNot { text: string; source?: Source; facts?: Ground[]; desire?: Weighing; response?: Weighing; instead?: Weighing }
export interface Move { exchange: string; actor: string; target: string }
export interface Choice extends Move { desire: number; accepted: boolean }
export interface Goal { name: string; about?: string; player?: string; needs: { text: string; met: boolean }[]; won: boolean }
export interface Tie { from: string; to: string; value: Value }
export interface Volition { to: string; intent: string; weight: number }
export interface Habits { markers: { option: string; context: string[]; value: number; times: number }[] }
export interface SelfAwareness { needs: Record<string, number>; roles: string[]; plans: { goal?: string; priority: number; steps: string[]; event: number }[] }
export interface Storyline { story: string; roles: Record<string, string>; events: number[]; awaits: string[] }
export interface List<T> { total: number; items: T[] }
export interface Feed extends List<Happening> { whole_from: number }
export interface Tale { id: number; text: string; times: number }
export interface Rumour extends Tale { tellings: Happening[] }
export interface Rumours extends List<Tale> { current?: Rumour; whole_from: number }
export interface Rules {
  rules: { id: string; name: string; scene: boolean; source?: Source }[]; tally: { uses: Record<string, number>; restraining: string[] };
}
export interface Comparison {
  only_here: Side; only_there: Side; facts: List<Worded & { here: Value; there: Value }>; partly_forgotten: boolean;
  source: { file: string; line: number; within: string | null; sign: string; text: string }[]; exchanges: { exchange: string; here: number; there: number }[];
}
export interface Side extends List<Happening> { first: Happening | null; turning_points: Happening[] }
export interface Felt { id: number; who: string; feeling: Feeling; text: string }
export interface Aftermath { felt: Felt[]; moved: Change[]; later: List<Happening> }
export interface Entry extends Happening { felt: Felt[] }
export interface Offer { text: string; remark: { act: string } }
export interface Plot {
  kind: string; text: string; actor?: string; target?: string; roles: Record<string, string>; company: string[]; deadline: number | null;
  next?: Move; events: number[];
}
export interface Life { id: string; name: string; born?: number; died?: number; left?: number; age?: number; parents: string[]; spouses: string[]; children: string[] }
export interface Picture { images: boolean[]; size: number[]; stamps: { image: number; part: number[]; transform: number[]; opacity: number }[] }
export interface Position { line: number; character: number }
export interface Range { start: Position; end: Position }
export interface Finding { place: { file: string; range: Range } | null; is_error: boolean; message: string; help: string | null }
export interface Fix { title: string; edit: { place: { file: string; range: Range }; text: string } }
export interface Checked { findings: Finding[]; colours: { range: Range; colour: string }[] }
export interface Completions { range: Range; all: { text: string; sort: string }[] }
export interface Mark { from: number; to: number; kind: string; isProblem?: boolean }
export interface History {
  fact: string; is_label: boolean; usually: Value; value: Value; forgotten?: [number, number];
  values: { step: number; value: Value; event?: number; text?: string }[];
}
export type Question = { event: number } | { fact: string } | { not: Move };
export type Child = Node | string | number | null | undefined | false | Child[];
/** Its controls are made once; `refresh` brings the rest up to the present step. */
export interface Panel { root: HTMLElement; refresh: () => Promise<void> }
export interface Tab { name: string; make: () => Panel }
