// Generated from rt_widgets/widgets/protocol.py by `npm run types`.

export interface Protocol {
  request: Fetch | Save | Download | Avoid | Survey | Play | Draw | Select | Open | Poll | Locate | Brush | Refer;
  reply:
    | Dealt
    | Previewed
    | Saved
    | Packed
    | Avoiding
    | Surveyed
    | Played
    | Drawn
    | Selected
    | Opened
    | Polled
    | Located
    | Brushed
    | Referred
    | Failed;
  briefing: Briefing;
}
export interface Fetch {
  type: "fetch";
  view: string;
  form: string | null;
  have: {
    [k: string]: string | null;
  };
  depth: number;
}
export interface Save {
  type: "save";
  view: string;
  entry: Entry;
}
/**
 * One save, as the browser keeps it until it is confirmed.
 */
export interface Entry {
  id: string;
  token: string;
  form: string;
  base: string | null;
  answers: {
    [k: string]: {
      [k: string]: string[];
    };
  } | null;
  reason: string | null;
  saw: string[];
  seconds: number;
  made_at: number;
}
export interface Download {
  type: "download";
  view: string;
}
export interface Avoid {
  type: "avoid";
  view: string;
  changes: {
    [k: string]: boolean;
  };
}
export interface Survey {
  type: "survey";
  view: string;
  id: string;
  levels: {
    [k: string]: number;
  };
}
/**
 * With no move, this only asks how the attack stands.
 */
export interface Play {
  type: "play";
  view: string;
  move: Move | null;
}
export interface Move {
  action: "begin" | "say" | "retry" | "edit" | "pick" | "finish" | "drop";
  base: string;
  text: string;
  topic: string | null;
  choice: number;
  seconds: number;
}
/**
 * The explorer wants a chart.
 */
export interface Draw {
  type: "draw";
  view: string;
  tab: string | null;
}
export interface Select {
  type: "select";
  view: string;
  tab: string | null;
  mark: string | null;
}
export interface Open {
  type: "open";
  view: string;
  item: string;
}
/**
 * The progress view wants news.
 */
export interface Poll {
  type: "poll";
  view: string;
}
/**
 * The map wants its points.
 */
export interface Locate {
  type: "locate";
  view: string;
}
export interface Brush {
  type: "brush";
  view: string;
  region: Region | null;
}
/**
 * In shares of the map's width and height, from its top left.
 */
export interface Region {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
/**
 * Adds all that is in a region to a review queue.
 */
export interface Refer {
  type: "refer";
  view: string;
  region: Region;
  queue: string;
}
export interface Dealt {
  type: "dealt";
  view: string;
  deck: Deck;
}
/**
 * Where the rater stands. The lists hold tokens.
 */
export interface Deck {
  form: Form | null;
  cards: Card[];
  behind: string[];
  ahead: string[];
  set_aside: string[];
  done: number;
  skipped: number;
  remaining: number;
  warnings: string[];
  now: number;
}
export interface Form {
  stage: string;
  hash: string;
  title: string;
  guidelines: string;
  questions: FormQuestion[];
}
export interface FormQuestion {
  name: string;
  ask: string;
  type: "scale" | "choice" | "tags" | "text" | "pick";
  per: "item" | "turn" | "candidate";
  required: boolean;
  max: number | null;
  when: {
    [k: string]: string[];
  };
  options: FormOption[];
}
export interface FormOption {
  value: string;
  label: string;
  help: string;
  key: string | null;
}
export interface Card {
  token: string;
  lines: Line[];
  sides: Side[];
  reference: string | null;
  details: Detail[];
  status: "open" | "done" | "skipped";
  base: string | null;
  answers: {
    [k: string]: {
      [k: string]: string[];
    };
  };
  notice: string | null;
  opinions: Opinion[];
  ballots: Ballot[];
  saw: string[];
  editable: {
    [k: string]: string[];
  } | null;
  disputed: {
    [k: string]: string[];
  };
}
export interface Line {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  part: string | null;
}
export interface Side {
  part: string;
  lines: Line[];
  details: Detail[];
}
export interface Detail {
  name: string;
  text: string;
}
/**
 * Someone else's answers.
 */
export interface Opinion {
  who: string;
  answers: {
    [k: string]: {
      [k: string]: string[];
    };
  };
  remarks: Remark[];
  swapped: boolean;
}
export interface Remark {
  part: string;
  text: string;
}
/**
 * A judge's vote on one part, with its reason.
 */
export interface Ballot {
  who: string;
  part: string;
  vote: string;
  reason: string;
  abstained: boolean;
  swapped: boolean;
}
/**
 * A deck of one card, to be read while the whole deck is dealt.
 */
export interface Previewed {
  type: "previewed";
  view: string;
  deck: Deck;
}
/**
 * Sent only once the entry is on disk.
 */
export interface Saved {
  type: "saved";
  view: string;
  id: string;
  notice: string | null;
}
export interface Packed {
  type: "packed";
  view: string;
  name: string;
  base64: string;
}
export interface Avoiding {
  type: "avoiding";
  view: string;
  topics: string[];
}
export interface Surveyed {
  type: "surveyed";
  view: string;
}
export interface Played {
  type: "played";
  view: string;
  scene: Scene;
}
export interface Scene {
  base: string;
  phase: "intent" | "write" | "wait" | "failed" | "pick";
  instructions: string;
  topics: string[];
  intent: string;
  turns: Turn[];
  done: number;
  per_task: number;
  warnings: string[];
}
export interface Turn {
  message: string;
  replies: [unknown, unknown] | null;
  pick: number | null;
}
export interface Drawn {
  type: "drawn";
  view: string;
  tabs: string[];
  tab: string;
  caption: string;
  svg: string;
  marks: string[];
}
export interface Selected {
  type: "selected";
  view: string;
  about: string;
  items: number;
  differing: number;
  listed: Listed[];
}
export interface Listed {
  item: string;
  part: string;
  answers: string;
  differs: boolean;
}
export interface Opened {
  type: "opened";
  view: string;
  form: Form;
  card: Card;
}
export interface Polled {
  type: "polled";
  view: string;
  raters: Standing[];
}
export interface Standing {
  rater: string;
  kind: string;
  assigned: number;
  done: number;
  skipped: number;
  remaining: number;
  seconds_per_item: number | null;
  minutes_left: number | null;
  minutes_ago: number | null;
}
export interface Located {
  type: "located";
  view: string;
  method: string;
  simulated: boolean;
  layers: Layer[];
}
export interface Layer {
  origin: string;
  x: number[];
  y: number[];
}
export interface Brushed {
  type: "brushed";
  view: string;
  counts: number[];
  listed: Spot[];
}
export interface Spot {
  item: string;
  origin: string;
  x: number;
  y: number;
}
export interface Referred {
  type: "referred";
  view: string;
  notice: string;
}
export interface Failed {
  type: "failed";
  view: string;
  id: string | null;
  message: string;
  refused: boolean;
}
/**
 * What is said before the first item. It holds no dialogue text and nobody's choices.
 */
export interface Briefing {
  key: string;
  reader: string | null;
  warning: string;
  topics: string[];
  untagged: number;
  feelings: string[];
  levels: string[];
  fewest_answers: number;
}
