// The anywidget entry point. Each view has its own session and cleans up after itself.
import { render } from "preact";
import type { Reply, Request } from "./link";
import { Screen } from "./screen";
import { Session } from "./session";
import { App } from "./views/App";

interface Model {
  get(trait: "_storage_key" | "_rater" | "_folder"): string;
  send(request: Request): void;
  on(event: "msg:custom", listener: (reply: Reply) => void): void;
  off(event: "msg:custom", listener: (reply: Reply) => void): void;
}

/** A hidden tab paints nothing, so the timer runs alone. */
function afterPaint(task: () => void): void {
  const timer = setTimeout(task, 100);
  requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(task);
  });
}

export default {
  render({ model, el }: { model: Model; el: HTMLElement }) {
    const view = new AbortController();
    const root = el.appendChild(document.createElement("div"));
    Object.assign(root, { className: "rt", dir: "ltr", lang: "en", role: "group" });
    root.ariaLabel = "Rating. Press question mark for the keys, Escape to leave.";

    const session: Session = new Session({
      key: model.get("_storage_key"),
      rater: model.get("_rater"),
      folder: model.get("_folder"),
      send: (request) => model.send(request),
      draw: () => screen.update(() => render(<App session={session} />, root)),
      afterPaint,
    });
    const screen = new Screen(root, session, view.signal);
    const receive = (reply: Reply) => session.link.receive(reply);
    model.on("msg:custom", receive);
    window.addEventListener(
      "beforeunload",
      (event) => session.link.pending.some(({ kept }) => !kept) && event.preventDefault(),
      { signal: view.signal },
    );
    session.host.draw();
    session.link.flush();

    return () => {
      view.abort();
      model.off("msg:custom", receive);
      session.link.close();
      render(null, root);
      root.remove();
    };
  },
};
