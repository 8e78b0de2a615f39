// The rating view's place in the page.
import { render } from "preact";
import { download } from "./download";
import { afterPaint, callsOf, careOf, type Mount } from "./mount";
import { Screen } from "./screen";
import { Session } from "./session";
import { App } from "./views/App";
import { Careful } from "./views/Careful";

export function rating(mount: Mount): void {
  const { model, root, signal, on } = mount;
  root.ariaLabel = "Rating. Press question mark for the keys, Escape to leave.";
  const calls = callsOf(mount);
  const care = careOf(mount, draw);
  function draw(): void {
    session.stopwatch.held = care.page !== null;
    screen.update(() =>
      render(
        <Careful care={care}>
          <App session={session} />
        </Careful>,
        root,
      ),
    );
  }
  const session: Session = new Session({
    key: model.get("_storage_key"),
    rater: model.get("_rater"),
    folder: model.get("_folder"),
    served: model.get("_served"),
    hides: (token) => care.hides(token),
    download: () => download(calls),
    send: (request) => model.send(request),
    draw,
    afterPaint,
  });
  root.classList.toggle("rt-served", session.host.served);
  const screen = new Screen(root, session, signal);
  on("msg:custom", (reply) => session.link.receive(reply));
  care.onAvoid = () => session.dealAgain();
  const warnOfLoss = (event: Event) =>
    session.link.pending.some(({ kept }) => !kept) && event.preventDefault();
  window.addEventListener("beforeunload", warnOfLoss, { signal });
  signal.addEventListener("abort", () => session.link.close());
  draw();
  session.link.flush();
}
