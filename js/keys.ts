// What each key does, and how the key help describes it.
import { isTyped } from "./form";
import type { Session } from "./session";

export interface Page {
  scroll(screens: number): void;
  leave(): void;
}

interface Command {
  keys: string[];
  shown: string;
  does: string;
  /** Whether holding the key down repeats it. */
  repeats?: boolean;
  run(session: Session, page: Page, event: KeyboardEvent): void;
}

function goToTyped({ sheet }: Session, text: boolean): void {
  const fits = sheet?.fields.filter(
    ({ question }) => isTyped(question) && (question.type === "text") === text,
  );
  sheet?.moveTo(fits?.find((field) => field.part === sheet.cursor?.part) ?? fits?.[0]);
}

export const COMMANDS: Command[] = [
  { keys: ["Enter"], shown: "Enter", does: "Save and go on", run: (s) => s.save() },
  {
    keys: ["ArrowUp", "ArrowDown"],
    shown: "↑ ↓",
    does: "Previous or next question",
    repeats: true,
    run: (s, _, { key }) => s.sheet?.step(key === "ArrowUp" ? -1 : 1),
  },
  {
    keys: ["a", "b"],
    shown: "A B",
    does: "Pick a side",
    run(s, _, { key }) {
      const picks = s.sheet?.fields.filter((field) => field.question.type === "pick");
      const pick = picks?.find((field) => field === s.sheet?.cursor) ?? picks?.[0];
      if (pick) s.choose(pick, key.toLowerCase() === "a" ? "side:0" : "side:1");
    },
  },
  {
    keys: ["Backspace", "Delete"],
    shown: "Backspace",
    does: "Clear this answer",
    run: (s) => s.sheet?.cursor && s.set(s.sheet.cursor, undefined),
  },
  { keys: ["/"], shown: "/", does: "Search the tags", run: (s) => goToTyped(s, false) },
  { keys: ["n"], shown: "N", does: "Write a note", run: (s) => goToTyped(s, true) },
  {
    keys: [" ", "PageDown", "PageUp"],
    shown: "Space",
    does: "Scroll down; with Shift, up",
    repeats: true,
    run: (_, page, { key, shiftKey }) => page.scroll(key === "PageUp" || shiftKey ? -1 : 1),
  },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    shown: "← →",
    does: "Back or forward through finished items",
    repeats: true,
    run: (s, _, { key }) => (key === "ArrowLeft" ? s.back() : s.forward()),
  },
  { keys: ["End"], shown: "End", does: "Return to where you left off", run: (s) => s.resume() },
  {
    keys: ["s"],
    shown: "S",
    does: "Skip; at the end, see what you skipped",
    run: (s) => (s.sheet ? s.startSkip() : s.reviewSkipped()),
  },
  { keys: ["g"], shown: "G", does: "Guide", run: (s) => s.toggle("guide") },
  {
    keys: ["m"],
    shown: "M",
    does: "Text as typed, or as Markdown",
    run(s) {
      s.markdown = !s.markdown;
    },
  },
  { keys: ["d"], shown: "D", does: "Download your work", run: (s) => s.download() },
  { keys: ["?"], shown: "?", does: "These keys", run: (s) => s.toggle("keys") },
  {
    keys: ["Escape"],
    shown: "Esc",
    does: "Leave a text box, then a panel, then the widget",
    run(s, page) {
      if (s.skipping) s.skipping = false;
      else if (s.panel) s.panel = null;
      else page.leave();
    },
  },
];

/** An input method is using the key. Safari reports its final Enter only by the old code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Runs the hotkey, if it is one. Not for keys pressed in a text box. */
export function pressHotkey(session: Session, page: Page, event: KeyboardEvent): boolean {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const field = session.sheet?.cursor;
  // French keyboards need Shift for a digit; let the key in that place count either way.
  const digit = event.shiftKey ? undefined : event.code.match(/^Digit(\d)$/)?.[1];
  const option = field?.question.options.find((one) => one.key && one.key === (digit ?? key));
  if (field && option) {
    if (!event.repeat) session.act(() => session.choose(field, option.value));
    return true;
  }
  if (field?.question.type === "tags" && (digit ?? key) === "0") {
    session.act(() => session.set(field, []));
    return true;
  }
  const command = COMMANDS.find(({ keys }) => keys.includes(key));
  if (command && (command.repeats || !event.repeat)) {
    session.act(() => command.run(session, page, event));
  }
  return command !== undefined;
}
