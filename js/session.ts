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
  /** There is no notebook around the widget. */
  served: boolean;
  /** Whether the item with this token is blurred. */
  hides(token: string): boolean;
  download(): Promise<void>;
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

export const UNREAD = "It is blurred. Press V to read it first.";
const UNSAVED = "Your change is not saved. Save it, or do that again to drop it.";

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

  /** The last action was met with the warning about an unsaved change. */
  private warned = false;
  private readonly drafts: Shelf<Draft>;
  /** Skipped items still to come in a second look. */
  private secondLook: string[] = [];

  constructor(readonly host: Host) {
    this.drafts = new Shelf(`rt-widgets:${host.key}:draft:`);
    this.link = new Link(host.key, (request) => host.send(request), {
      wanted: () => this.trail.wanted(),
      dealt: (deck) => this.dealt(deck),
      previewed: (deck) => {
        // Work in hand may be on any card, and decides where the rater starts.
        if (this.trail.deck || this.link.pending.length || this.drafts.all().length) return;
        this.dealt(deck);
        host.draw();
      },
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
    this.warned = this.hint === UNSAVED;
    this.hint = null;
    action();
    this.host.draw();
  }

  choose(field: Field, value: string): void {
    if (this.unread()) return;
    const [before] = field.question.type === "tags" ? [] : (field.values ?? []);
    if (!this.sheet?.choose(field, value)) {
      this.hint = `At most ${field.question.max}. Remove one first.`;
      return;
    }
    // The cursor rests on the last question, where one digit too many would go unnoticed.
    if (before && before !== value && this.sheet.cursor?.id === field.id) {
      const label = (one: string) => field.question.options.find((o) => o.value === one)?.label;
      this.hint = `Changed from ${label(before)} to ${label(value)}.`;
    }
    this.keepDraft();
  }

  set(field: Field, values: string[] | undefined): void {
    this.sheet?.set(field, values);
    this.keepDraft();
  }

  save(): void {
    const sheet = this.sheet;
    if (!sheet) return;
    const answers = answersOf(sheet.shown);
    const missing = sheet.fields.filter(isMissing);
    if (sheet.card.status === "done" && !sheet.changed) {
      this.next();
    } else if (missing.length || !Object.keys(answers).length) {
      const count = Math.max(missing.length, 1);
      this.hint = count === 1 ? "One answer is missing." : `${count} answers are missing.`;
      sheet.nudged = true;
      sheet.moveTo(missing[0]);
    } else if (!this.unread()) {
      this.submit(sheet, answers, null);
    }
  }

  /** Asks for a reason, unless the item is finished and there is nothing to record. */
  startSkip(): void {
    if (this.sheet?.card.status === "open") this.skipping = true;
    else this.forward();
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
    if (!token || !this.mayLeave()) return;
    this.secondLook = [];
    this.show(token);
    this.trail.reachBehind(token);
    this.host.afterPaint(() => this.link.refresh()); // Another window may have revised it.
  }

  forward(): void {
    if (this.lookingBack && this.mayLeave()) this.next();
  }

  resume(): void {
    if (!this.lookingBack || !this.mayLeave()) return;
    this.secondLook = [];
    this.show(this.trail.front());
  }

  reviewSkipped(): void {
    if (this.sheet || this.trail.counts().open) return;
    this.secondLook = this.trail.setAside();
    this.show(this.secondLook[0]);
  }

  async download(): Promise<void> {
    if (this.host.served) return;
    this.link.flush(); // Python takes messages in order, so these saves get in first.
    try {
      await this.host.download();
      const unsaved = this.link.pending.length;
      if (unsaved) this.notice = `The download lacks ${unsaved} unsaved. Take another later.`;
    } catch (problem) {
      this.notice = `Not downloaded. ${problem}`;
    }
    this.host.draw();
  }

  /** The queue has changed, and the item on the screen may have left it. */
  dealAgain(): void {
    this.show(undefined);
    this.link.refresh();
  }

  toggle(panel: Panel): void {
    this.panel = this.panel === panel ? null : panel;
  }

  private unread(): boolean {
    const hidden = this.sheet !== undefined && this.host.hides(this.sheet.card.token);
    if (hidden) this.hint = UNREAD;
    return hidden;
  }

  /** A correction left behind would look saved while the disk holds the old answer. */
  private mayLeave(): boolean {
    if (!this.lookingBack || !this.sheet?.changed) return true;
    if (this.warned) this.drafts.remove(this.sheet.card.token);
    else this.hint = UNSAVED;
    return this.warned;
  }

  private submit(sheet: Sheet, answers: Answers | null, reason: string | null): void {
    const { token, base, saw } = sheet.card;
    this.link.add({
      id: randomId(),
      token,
      form: sheet.form.hash,
      base,
      answers,
      reason,
      saw,
      seconds: this.stopwatch.seconds,
      made_at: this.trail.now(),
    });
    this.drafts.remove(token);
    if (answers && sheet.form.stage === "practice") this.show(token);
    else this.next();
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

  /** A deck never swaps the item that is being read, though it may bring news of it. */
  private dealt(deck: Deck): void {
    const { sheet, trail } = this;
    const first = !trail.deck;
    trail.take(deck, sheet?.card.token);
    if (!sheet) {
      const halfCorrected = (token: string) =>
        this.drafts.get(token)?.base === trail.card(token)?.base;
      this.show((first && trail.behind().find(halfCorrected)) || trail.front());
      return;
    }
    const news = JSON.stringify(trail.card(sheet.card.token)) !== JSON.stringify(sheet.card);
    if (sheet.form.hash !== trail.form?.hash || (news && !sheet.changed && !this.skipping)) {
      this.show(sheet.card.token);
    }
  }
}
