// The anywidget entry point. Each view has its own state and cleans up after itself.
import { render } from "preact";
import { attack } from "./attacking";
import { explorer, map } from "./browsing";
import { type Model, type Mount, summariseIfAlone } from "./mount";
import { rating } from "./rating";
import { progress } from "./watching";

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
