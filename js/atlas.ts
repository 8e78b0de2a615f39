// What the attack map has asked of Python, and what it has been told.
import { type Reply, type Request, randomId } from "./link";
import type { Brushed, Located, Region, Spot } from "./protocol";
import { Sheet } from "./sheet";

export class Atlas {
  map: Located | undefined;
  region: Region | null = null;
  /** What the region holds. Absent from when it moves until Python has answered. */
  brushed: Brushed | undefined;
  spot: Spot | undefined;
  sheet: Sheet | undefined;
  queue = "review";
  notice: string | null = null;
  problem: string | null = null;
  waiting = 0;

  private readonly view = randomId();
  private brushes = 0;
  private moving = false;

  constructor(
    private readonly transmit: (request: Request) => void,
    private readonly changed: () => void,
  ) {}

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

  close(): void {
    this.spot = undefined;
    this.sheet = undefined;
  }

  refer(): void {
    const { view, region, queue } = this;
    this.notice = null;
    if (region) this.send({ type: "refer", view, region, queue });
  }

  receive(reply: Reply): void {
    if (reply.view !== this.view) return;
    this.waiting -= 1;
    if (reply.type === "located") this.map = reply;
    else if (reply.type === "opened") this.sheet = new Sheet(reply.form, reply.card);
    else if (reply.type === "referred") this.notice = reply.notice;
    else if (reply.type === "failed") this.problem = reply.message;
    else if (reply.type === "brushed") {
      // An answer about an earlier region must not pass for this one's.
      this.brushes -= 1;
      if (!this.brushes && !this.moving && this.region) this.brushed = reply;
    }
    this.changed();
  }

  private send(request: Request): void {
    this.problem = null;
    this.waiting += 1;
    this.changed();
    this.transmit(request);
  }
}
