// The anywidget entry point. Each view has its own state and cleans up after itself.
import { type FunctionComponent, render } from "preact";
import { Atlas } from "./atlas";
import { attack } from "./attacking";
import type { Browser } from "./browser";
import { download } from "./download";
import { Exploration } from "./exploration";
import { type Request, randomId } from "./link";
import { callsOf, careOf, type Model, type Mount, summariseIfAlone } from "./mount";
import type { Standing } from "./protocol";
import { Screen } from "./screen";
import { Session } from "./session";
import { App } from "./views/App";
import { AttackMap } from "./views/AttackMap";
import { Careful } from "./views/Careful";
import { Explorer } from "./views/Explorer";
import { Team } from "./views/Team";

const POLL_MS = 3000;

/** A hidden tab paints nothing, so the timer runs alone. */
function afterPaint(task: () => void): void {
  const timer = setTimeout(task, 100);
  requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(task);
  });
}

function rating(mount: Mount): void {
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

function browse<T extends Browser>(
  mount: Mount,
  State: new (transmit: (request: Request) => void, changed: () => void) => T,
  View: FunctionComponent<{ state: T }>,
): T {
  const { model, root, signal, on } = mount;
  const draw = () =>
    render(
      <Careful care={care}>
        <View state={state} />
      </Careful>,
      root,
    );
  const care = careOf(mount, draw);
  care.onAvoid = () => state.close();
  root.addEventListener("keydown", (event) => event.stopPropagation(), { signal });
  const state: T = new State((request) => model.send(request), draw);
  on("msg:custom", (reply) => state.receive(reply));
  return state;
}

function explorer(mount: Mount): void {
  mount.root.ariaLabel = "Explorer";
  const state = browse(mount, Exploration, Explorer);
  mount.on("change:_version", () => state.reload());
  state.reload();
}

function map(mount: Mount): void {
  mount.root.ariaLabel = "Map of attacks";
  browse(mount, Atlas, AttackMap).locate();
}

function progress({ model, root, signal, on }: Mount): void {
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

const VIEWS = { rating, attack, explorer, map, progress };

export default {
  render({ model, el }: { model: Model; el: HTMLElement }) {
    const view = new AbortController();
    const { signal } = view;
    const shows = model.get("_shows") as keyof typeof VIEWS;
    const root = el.appendChild(document.createElement("div"));
    Object.assign(root, {
      className: `rt rt-${shows}-view`,
      dir: "ltr",
      lang: "en",
      role: "group",
    });
    // Without this, Jupyter's command mode takes digits, `a`, `b` and `d d` before we see them.
    root.dataset.lmSuppressShortcuts = "true";
    const mount: Mount = {
      model,
      root,
      signal,
      on(event, listener) {
        model.on(event, listener);
        signal.addEventListener("abort", () => model.off(event, listener));
      },
    };
    summariseIfAlone(mount);
    VIEWS[shows](mount);
    return () => {
      view.abort();
      render(null, root);
      root.remove();
    };
  },
};
