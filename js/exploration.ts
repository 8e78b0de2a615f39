// What the explorer has asked of Python, and what it has been told.
import { Browser } from "./browser";
import type { Reply } from "./link";
import type { Drawn, Selected } from "./protocol";

export class Exploration extends Browser {
  chart: Drawn | undefined;
  mark: string | null = null;
  selected: Selected | undefined;
  item: string | undefined;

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

  protected take(reply: Reply): void {
    if (reply.type === "drawn") this.chart = reply;
    else if (reply.type === "selected") this.selected = reply;
  }
}
