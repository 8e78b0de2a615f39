// Where the rater stands: Python's last deck, with the saves that it has not heard of laid on top.
import type { Card, Deck, Entry, Fetch, Form } from "./protocol";

const STEP = 20;

export class Trail {
  form: Form | undefined;
  deck: Deck | undefined;
  /** Confirmed since the last deck. */
  private settled: Entry[] = [];
  private cards = new Map<string, Card>();
  private depth = STEP;
  private clockGap = 0;

  constructor(private readonly unsaved: () => Entry[]) {}

  wanted(): Pick<Fetch, "form" | "have" | "depth"> {
    const have = Object.fromEntries([...this.cards].map(([token, card]) => [token, card.base]));
    return { form: this.form?.hash ?? null, have, depth: this.depth };
  }

  /** Takes a new deck. The card on screen is kept, wherever it now belongs. */
  take(deck: Deck, onScreen: string | undefined): void {
    this.deck = deck;
    this.form = deck.form ?? this.form;
    this.settled = [];
    this.clockGap = deck.now - Date.now() / 1000;
    const unsaved = this.unsaved().map((entry) => entry.token);
    const live = new Set([...deck.behind, ...deck.ahead, ...deck.set_aside, ...unsaved, onScreen]);
    for (const card of deck.cards) this.cards.set(card.token, card);
    for (const token of this.cards.keys()) if (!live.has(token)) this.cards.delete(token);
  }

  settle(entry: Entry): void {
    this.settled.push(entry);
  }

  /** The time on Python's clock. */
  now(): number {
    return Date.now() / 1000 + this.clockGap;
  }

  card(token: string | undefined): Card | undefined {
    let card = this.cards.get(token ?? "");
    for (const { token: saved, id, answers } of this.local()) {
      if (!card || saved !== token) continue;
      // In practice there is one try, and then the known answer.
      const editable: Card["editable"] = this.form?.stage === "practice" ? {} : card.editable;
      if (answers) card = { ...card, status: "done", base: id, answers, editable };
      else if (card.status !== "done") card = { ...card, status: "skipped", base: id };
    }
    return card;
  }

  /** Finished items that are at hand, oldest first. */
  behind(): string[] {
    const tokens = [...(this.deck?.behind ?? []), ...this.local().map((entry) => entry.token)];
    return [...new Set(tokens)].filter((token) => this.cards.has(token));
  }

  /** The first item that is not finished. */
  front(): string | undefined {
    return this.deck?.ahead.find((token) => this.card(token)?.status === "open");
  }

  setAside(): string[] {
    const tokens = new Set([...(this.deck?.set_aside ?? []), ...this.behind()]);
    return [...tokens].filter((token) => this.card(token)?.status === "skipped");
  }

  /** Makes the next deck reach further back, if `token` is near the end of this one. */
  reachBehind(token: string): void {
    const behind = this.behind();
    if (behind.indexOf(token) <= STEP / 2) this.depth = behind.length + STEP;
  }

  counts(): { done: number; skipped: number; open: number } {
    const { done = 0, skipped = 0, remaining = 0 } = this.deck ?? {};
    const counts = { done, skipped, open: remaining };
    for (const token of new Set(this.local().map((entry) => entry.token))) {
      const before = this.cards.get(token);
      const after = this.card(token);
      if (before && after) {
        counts[before.status] -= 1;
        counts[after.status] += 1;
      }
    }
    return counts;
  }

  private local(): Entry[] {
    return [...this.settled, ...this.unsaved()];
  }
}
