// All that a rater can do. It knows nothing of the page; views read it and call it.
import { type Answers, answersOf, type Field, isMissing, wellFormed } from "./form";
import { Link, type Request, randomId } from "./link";
import type { Deck } from "./protocol";
import { Sheet } from "./sheet";
import { Shelf } from "./shelf";
import { Stopwatch } from "./stopwatch";
import { Trail } from "./trail";

export interface Host {
  key: string;
  rater: string;
  folder: string;
  send(request: Request): void;
  draw(): void;
  /** Runs `task` once the screen is up to date. */
  afterPaint(task: () => void): void;
}

interface Draft {
  base: string | null;
  answers: Answers;
  seconds: number;
}

export type Panel = "guide" | "keys";

export class Session {
  readonly link: Link;
  readonly trail = new Trail(() => this.link.pending.map(({ entry }) => entry));
  readonly stopwatch = new Stopwatch();
  /** Undefined when there is no item to show. */
  sheet: Sheet | undefined;
  panel: Panel | null = null;
  markdown = false;
  skipping = false;
  /** A word on the last key press. */
  hint: string | null = null;
  /** From Python. It stays until dismissed. */
  notice: string | null = null;

  private readonly drafts: Shelf<Draft>;
  /** Skipped items still to come in a second look. */
  private secondLook: string[] = [];

  constructor(readonly host: Host) {
    this.drafts = new Shelf(`rt-widgets:${host.key}:draft:`);
    this.link = new Link(host.key, (request) => host.send(request), {
      wanted: () => this.trail.wanted(),
      dealt: (deck) => this.dealt(deck),
      saved: (entry, notice) => {
        this.trail.settle(entry);
        this.notice = notice ?? this.notice;
      },
      changed: () => host.draw(),
    });
  }

  /** Does something for the rater, then draws. */
  act(action: () => void): void {
    this.stopwatch.tick();
    this.hint = null;
    action();
    this.host.draw();
  }

  choose(field: Field, value: string): void {
    if (this.sheet?.choose(field, value)) this.keepDraft();
    else this.hint = `At most ${field.question.max}. Remove one first.`;
  }

  set(field: Field, values: string[] | undefined): void {
    this.sheet?.set(field, values);
    this.keepDraft();
  }

  save(): void {
    const sheet = this.sheet;
    if (!sheet) return;
    const answers = answersOf(sheet.fields);
    const missing = sheet.fields.filter(isMissing);
    if (sheet.card.status === "done" && !sheet.changed) {
      this.next();
    } else if (missing.length || !Object.keys(answers).length) {
      const count = Math.max(missing.length, 1);
      this.hint = count === 1 ? "One answer is missing." : `${count} answers are missing.`;
      sheet.nudged = true;
      sheet.moveTo(missing[0]);
    } else {
      this.submit(sheet, answers, null);
    }
  }

  /** Asks for a reason, unless the item is finished and there is nothing to record. */
  startSkip(): void {
    if (this.sheet?.card.status === "open") this.skipping = true;
    else if (this.sheet) this.next();
  }

  skip(reason: string): void {
    if (this.sheet) this.submit(this.sheet, null, wellFormed(reason));
  }

  /** The finished item before the one on screen. */
  get previous(): string | undefined {
    const behind = this.trail.behind();
    const at = behind.indexOf(this.sheet?.card.token ?? "");
    return at < 0 ? behind.at(-1) : behind[at - 1];
  }

  get lookingBack(): boolean {
    return this.sheet !== undefined && this.sheet.card.status !== "open";
  }

  back(): void {
    const token = this.previous;
    if (!token) return;
    this.secondLook = [];
    this.show(token);
    if (this.trail.reachBehind(token)) this.link.refresh();
  }

  forward(): void {
    if (this.lookingBack) this.next();
  }

  resume(): void {
    if (!this.lookingBack) return;
    this.secondLook = [];
    this.show(this.trail.front());
  }

  reviewSkipped(): void {
    if (this.sheet || this.trail.counts().open) return;
    this.secondLook = this.trail.setAside();
    this.show(this.secondLook[0]);
  }

  toggle(panel: Panel): void {
    this.panel = this.panel === panel ? null : panel;
  }

  private submit(sheet: Sheet, answers: Answers | null, reason: string | null): void {
    const { token, base } = sheet.card;
    this.link.add({
      id: randomId(),
      token,
      form: sheet.form.hash,
      base,
      answers,
      reason,
      seconds: this.stopwatch.seconds,
      made_at: this.trail.now(),
    });
    this.drafts.remove(token);
    this.next();
    this.host.afterPaint(() => this.link.flush());
  }

  private next(): void {
    const token = this.sheet?.card.token ?? "";
    const path = this.secondLook.includes(token) ? this.secondLook : this.trail.behind();
    const following = this.lookingBack && path.includes(token) && path[path.indexOf(token) + 1];
    if (!following) this.secondLook = [];
    this.show(following || this.trail.front());
  }

  private show(token: string | undefined): void {
    const { form } = this.trail;
    const card = this.trail.card(token);
    const kept = card && this.drafts.get(card.token);
    const draft = kept?.base === card?.base ? kept : undefined;
    this.sheet = form && card && new Sheet(form, card, draft?.answers);
    this.skipping = false;
    this.stopwatch.reset(draft?.seconds ?? 0);
  }

  private keepDraft(): void {
    if (!this.sheet) return;
    const { card, answers, changed } = this.sheet;
    const draft = { base: card.base, answers, seconds: this.stopwatch.seconds };
    if (changed) this.drafts.put(card.token, draft);
    else this.drafts.remove(card.token);
  }

  /** A deck never swaps the item that is being read. */
  private dealt(deck: Deck): void {
    const sheet = this.sheet;
    this.trail.take(deck, sheet?.card.token);
    if (!sheet) this.show(this.trail.front());
    else if (sheet.form.hash !== this.trail.form?.hash) this.show(sheet.card.token);
  }
}
