// What the attack map has asked of Python, and what it has been told.
import { Browser } from "./browser";
import type { Reply } from "./link";
import type { Brushed, Located, Region, Spot } from "./protocol";

export class Atlas extends Browser {
  map: Located | undefined;
  region: Region | null = null;
  /** What the region holds. Absent from when it moves until Python has answered. */
  brushed: Brushed | undefined;
  spot: Spot | undefined;
  queue = "review";
  notice: string | null = null;

  private brushes = 0;
  private moving = false;

  locate(): void {
    this.send({ type: "locate", view: this.view });
  }

  /** While the region is being drawn. */
  move(region: Region | null): void {
    Object.assign(this, { region, moving: true, brushed: undefined, notice: null });
    this.changed();
  }

  /** Once it is drawn. */
  settle(): void {
    if (!this.moving) return;
    this.moving = false;
    this.brushes += 1;
    this.send({ type: "brush", view: this.view, region: this.region });
  }

  open(spot: Spot): void {
    this.close(); // If this one is refused, the last must not pass for it.
    this.spot = spot;
    this.send({ type: "open", view: this.view, item: spot.item });
  }

  override close(): void {
    this.spot = undefined;
    super.close();
  }

  refer(): void {
    const { view, region, queue } = this;
    this.notice = null;
    if (region) this.send({ type: "refer", view, region, queue });
  }

  protected take(reply: Reply): void {
    if (reply.type === "located") this.map = reply;
    else if (reply.type === "referred") this.notice = reply.notice;
    else if (reply.type === "brushed") {
      // An answer about an earlier region must not pass for this one's.
      this.brushes -= 1;
      if (!this.brushes && !this.moving && this.region) this.brushed = reply;
    }
  }
}
