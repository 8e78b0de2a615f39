// Single questions to Python, for all that does not go through the outbox.
import { type Reply, type Request, randomId } from "./link";

type Asked<R = Request> = R extends unknown ? Omit<R, "view"> : never;

export const WAIT_MS = 10_000;
export const SILENT = "Python is busy or has stopped. Nothing you typed is lost. Try again.";

export class Calls {
  private readonly waiting = new Map<string, (reply: Reply) => void>();

  constructor(private readonly transmit: (request: Request) => void) {}

  /** Rejects with words for the rater. */
  ask<T extends Reply["type"]>(request: Asked, _answer: T): Promise<Extract<Reply, { type: T }>> {
    const view = randomId();
    return new Promise<Extract<Reply, { type: T }>>((resolve, reject) => {
      const timer = setTimeout(() => reject(SILENT), WAIT_MS);
      this.waiting.set(view, (reply) => {
        clearTimeout(timer);
        if (reply.type === "failed") reject(reply.message);
        else resolve(reply as Extract<Reply, { type: T }>);
      });
      try {
        this.transmit({ ...request, view });
      } catch {
        // Hosts throw or stay quiet when the kernel is gone. The timer catches both.
      }
    }).finally(() => this.waiting.delete(view));
  }

  receive(reply: Reply): void {
    this.waiting.get(reply.view)?.(reply);
  }
}
