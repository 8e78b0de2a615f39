// What the explorer has asked of Python, and what it has been told.
import { type Reply, type Request, randomId } from "./link";
import type { Drawn, Selected } from "./protocol";
import { Sheet } from "./sheet";

export class Exploration {
  chart: Drawn | undefined;
  mark: string | null = null;
  selected: Selected | undefined;
  item: string | undefined;
  sheet: Sheet | undefined;
  problem: string | null = null;
  waiting = 0;

  private readonly view = randomId();

  constructor(
    private readonly transmit: (request: Request) => void,
    private readonly changed: () => void,
  ) {}

  /** At the start, and whenever the filters change. */
  reload(): void {
    this.draw(this.chart?.tab ?? null);
    this.select(null);
  }

  draw(tab: string | null): void {
    this.send({ type: "draw", view: this.view, tab });
  }

  /** Selecting a mark a second time lets go of it. */
  select(mark: string | null): void {
    this.mark = mark === this.mark ? null : mark;
    this.send({ type: "select", view: this.view, tab: this.chart?.tab ?? null, mark: this.mark });
  }

  open(item: string): void {
    this.item = item;
    this.send({ type: "open", view: this.view, item });
  }

  receive(reply: Reply): void {
    if (reply.view !== this.view) return;
    this.waiting -= 1;
    if (reply.type === "drawn") this.chart = reply;
    else if (reply.type === "selected") this.selected = reply;
    else if (reply.type === "opened") this.sheet = new Sheet(reply.form, reply.card);
    else if (reply.type === "failed") this.problem = reply.message;
    this.changed();
  }

  private send(request: Request): void {
    this.problem = null;
    this.waiting += 1;
    this.changed();
    this.transmit(request);
  }
}
