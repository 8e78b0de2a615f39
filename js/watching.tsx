// The team's progress, which asks Python for news every few seconds.
import { render } from "preact";
import { randomId } from "./link";
import type { Mount } from "./mount";
import type { Standing } from "./protocol";
import { Team } from "./views/Team";

const POLL_MS = 3000;

export function progress({ model, root, signal, on }: Mount): void {
  root.ariaLabel = "Team progress";
  const view = randomId();
  let raters: Standing[] | undefined;
  let unanswered = 0;
  const draw = (problem: string | null) => render(<Team raters={raters} problem={problem} />, root);
  on("msg:custom", (reply) => {
    if (reply.view !== view) return;
    unanswered = 0;
    if (reply.type === "polled") raters = reply.raters;
    draw(reply.type === "failed" ? reply.message : null);
  });
  function poll() {
    if (document.hidden) return;
    if (unanswered === 2) draw("Python is busy or has stopped. These figures may be old.");
    if (unanswered++ % 10 === 0) model.send({ type: "poll", view });
  }
  const timer = setInterval(poll, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  draw(null);
  poll();
}
