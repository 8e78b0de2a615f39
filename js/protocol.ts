// Generated from rt_widgets/widgets/protocol.py by `npm run types`.

export interface Protocol {
  request: Fetch | Save;
  reply: Dealt | Saved | Failed;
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
  seconds: number;
  made_at: number;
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
 * Sent only once the entry is on disk.
 */
export interface Saved {
  type: "saved";
  view: string;
  id: string;
  notice: string | null;
}
export interface Failed {
  type: "failed";
  view: string;
  id: string | null;
  message: string;
  refused: boolean;
}
