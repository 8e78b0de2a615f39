// The line to Python, with the outbox. An entry leaves the outbox only when Python confirms it.
import type { Deck, Entry, Failed, Fetch, Protocol } from "./protocol";
import { Shelf } from "./shelf";

export type Request = Protocol["request"];
export type Reply = Protocol["reply"];

export interface Listener {
  wanted(): Pick<Fetch, "form" | "have" | "depth">;
  dealt(deck: Deck): void;
  previewed(deck: Deck): void;
  saved(entry: Entry, notice: string | null): void;
  changed(): void;
}

interface Stored {
  entry: Entry;
  order: number;
}

export interface Pending extends Stored {
  /** Whether it would survive a reload. */
  kept: boolean;
  failure?: Failed;
}

export const PATIENCE_MS = 4000;
const LONGEST_PAUSE_MS = 30_000;
const DECK = "deck";

export function randomId(): string {
  // crypto.randomUUID needs https, and many a JupyterHub runs without.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Link {
  pending: Pending[];
  /** Python has not answered in time. A dead kernel gives no other sign. */
  silent = false;
  /** Why the last deck could not be dealt. */
  trouble: string | null = null;

  private readonly view = randomId();
  private readonly shelf: Shelf<Stored>;
  private readonly awaited = new Set<string>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private pause = PATIENCE_MS;
  private stale = true;
  private closed = false;

  constructor(
    key: string,
    private readonly transmit: (request: Request) => void,
    private readonly listener: Listener,
  ) {
    this.shelf = new Shelf(`rt-widgets:${key}:outbox:`);
    this.pending = this.shelf
      .all()
      .map((stored) => ({ ...stored, kept: true }))
      .sort((a, b) => a.order - b.order);
  }

  /** Keeps the entry at once. `flush` sends it. */
  add(entry: Entry): void {
    const stored = { entry, order: Math.max(Date.now(), (this.pending.at(-1)?.order ?? 0) + 1) };
    this.pending.push({ ...stored, kept: this.shelf.put(entry.id, stored) });
  }

  /** Sends what has not been sent, then asks for a new deck if one is due. */
  flush(): void {
    if (this.silent) return;
    for (const { entry, failure } of this.pending) {
      if (!failure && !this.awaited.has(entry.id)) {
        this.send(entry.id, { type: "save", view: this.view, entry });
      }
    }
    if (this.stale && !this.awaited.has(DECK)) this.fetch();
  }

  refresh(): void {
    this.stale = true;
    this.flush();
  }

  retry(): void {
    if (this.silent) {
      this.fetch(); // One probe, so that saves do not pile up in a busy kernel's queue.
      return;
    }
    for (const { entry, failure } of this.pending) {
      if (failure && !failure.refused)
        this.send(entry.id, { type: "save", view: this.view, entry });
    }
    if (this.trouble) this.fetch();
  }

  discard(id: string): void {
    this.forget(id);
    this.refresh();
  }

  receive(reply: Reply): void {
    if (reply.view !== this.view) return;
    if (reply.type === "previewed") {
      this.listener.previewed(reply.deck); // The answer itself is still to come.
      return;
    }
    if (this.silent) this.awaited.clear(); // It may all have been lost. Python ignores repeats.
    this.silent = false;
    const id = ("id" in reply && reply.id) || DECK;
    this.awaited.delete(id);
    const pending = this.pending.find(({ entry }) => entry.id === id);
    if (reply.type === "dealt") {
      this.trouble = null;
      this.listener.dealt(reply.deck);
    } else if (reply.type === "saved" && pending) {
      this.forget(id);
      this.stale = true;
      this.listener.saved(pending.entry, reply.notice);
    } else if (reply.type === "failed") {
      if (pending) pending.failure = reply;
      else if (id === DECK) this.trouble = reply.message;
    }
    clearTimeout(this.timer);
    this.timer = undefined;
    this.pause = PATIENCE_MS;
    this.flush();
    this.watch();
    this.listener.changed();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private forget(id: string): void {
    this.pending = this.pending.filter(({ entry }) => entry.id !== id);
    this.shelf.remove(id);
  }

  private fetch(): void {
    this.stale = false;
    this.send(DECK, { type: "fetch", view: this.view, ...this.listener.wanted() });
  }

  private send(id: string, request: Request): void {
    if (this.awaited.size === 0) {
      clearTimeout(this.timer); // The wait starts now, not when a retry was planned.
      this.timer = undefined;
    }
    this.awaited.add(id);
    try {
      this.transmit(request);
    } catch {
      // Hosts throw or stay quiet when the kernel is gone. The timer catches both.
    }
    this.watch();
  }

  private watch(): void {
    const retrying = this.trouble || this.pending.some((one) => one.failure?.refused === false);
    if (this.closed || this.timer !== undefined || !(this.awaited.size || retrying)) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.silent = this.awaited.size > 0;
      if (this.silent) this.pause = Math.min(this.pause * 1.5, LONGEST_PAUSE_MS);
      this.retry();
      this.listener.changed();
    }, this.pause);
  }
}
