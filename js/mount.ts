// What every view is given, and the part of the page that those with dialogue text share.
import { Calls } from "./calls";
import { Care } from "./care";
import { PATIENCE_MS, type Reply, type Request } from "./link";
import type { Briefing } from "./protocol";

export interface Model {
  get(trait: "_shows" | "_storage_key" | "_rater" | "_folder" | "_summary"): string;
  get(trait: "_served"): boolean;
  get(trait: "_briefing"): Briefing;
  send(request: Request): void;
  on(event: string, listener: (reply: Reply) => void): void;
  off(event: string, listener: (reply: Reply) => void): void;
}

export interface Mount {
  model: Model;
  root: HTMLElement;
  signal: AbortSignal;
  on(event: "msg:custom" | "change:_version", listener: (reply: Reply) => void): void;
}

export const TEXT_BOX = "textarea, input";

/** Not `document.activeElement`, as marimo puts each widget in a shadow root. */
export function focused(root: HTMLElement): Element | null {
  return (root.getRootNode() as Document | ShadowRoot).activeElement;
}

export function hasFocus(root: HTMLElement): boolean {
  return root.contains(focused(root));
}

/** A notebook that was saved with its widgets draws them with no Python behind them. */
export function summariseIfAlone({ model, root, signal, on }: Mount): void {
  const summary = Object.assign(document.createElement("pre"), { className: "rt-summary" });
  const timer = setTimeout(() => {
    summary.textContent = model.get("_summary");
    root.before(summary);
  }, PATIENCE_MS);
  function drop(): void {
    clearTimeout(timer);
    summary.remove();
  }
  on("msg:custom", drop);
  signal.addEventListener("abort", drop);
}

/** A hidden tab paints nothing, so the timer runs alone. */
export function afterPaint(task: () => void): void {
  const timer = setTimeout(task, 100);
  requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(task);
  });
}

export function callsOf({ model, on }: Mount): Calls {
  const calls = new Calls((request) => model.send(request));
  on("msg:custom", (reply) => calls.receive(reply));
  return calls;
}

/** Call this before adding other key listeners: while a page of its own is up, it takes all keys. */
export function careOf(mount: Mount, draw: () => void): Care {
  const { model, root, signal } = mount;
  let page: Care["page"] | undefined;
  const care: Care = new Care(model.get("_briefing"), callsOf(mount), () => {
    const [hadFocus, turned] = [hasFocus(root), page !== care.page];
    page = care.page;
    draw();
    if (hadFocus && (!hasFocus(root) || (turned && page))) root.focus({ preventScroll: true });
  });
  page = care.page;

  function press(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    const key = plain ? event.key.toLowerCase() : "";
    const click = (selector: string) => root.querySelector<HTMLElement>(selector)?.click();
    afterPaint(() => care.notice());
    if (care.page) {
      event.stopImmediatePropagation();
      if (key === "enter" && !target.matches("button")) click(".rt-care .rt-primary");
      else if (key === "escape" && care.page !== "warning") care.close();
      else return;
    } else if (target.matches(TEXT_BOX)) return;
    else if (key === "c") care.open("comfort");
    else if (key === "v") click(".rt-reveal");
    else return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }

  root.tabIndex = 0;
  root.addEventListener("keydown", press, { signal, capture: true });
  // After the click, so that a reminder does not move the button from under the pointer.
  root.addEventListener("click", () => care.notice(), { signal });
  return care;
}
