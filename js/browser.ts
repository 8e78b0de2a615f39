// What the explorer and the map share: requests that await Python, and the item that is open.
import { type Reply, type Request, randomId } from "./link";
import { Sheet } from "./sheet";

export abstract class Browser {
  sheet: Sheet | undefined;
  problem: string | null = null;
  waiting = 0;

  protected readonly view = randomId();

  constructor(
    private readonly transmit: (request: Request) => void,
    protected readonly changed: () => void,
  ) {}

  close(): void {
    this.sheet = undefined;
  }

  receive(reply: Reply): void {
    if (reply.view !== this.view) return;
    this.waiting -= 1;
    if (reply.type === "opened") this.sheet = new Sheet(reply.form, reply.card);
    else if (reply.type === "failed") this.problem = reply.message;
    else this.take(reply);
    this.changed();
  }

  protected abstract take(reply: Reply): void;

  protected send(request: Request): void {
    this.problem = null;
    this.waiting += 1;
    this.changed();
    this.transmit(request);
  }
}
