// The explorer's and the map's place in the page.
import { type FunctionComponent, render } from "preact";
import { Atlas } from "./atlas";
import type { Browser } from "./browser";
import { Exploration } from "./exploration";
import type { Request } from "./link";
import { careOf, type Mount } from "./mount";
import { AttackMap } from "./views/AttackMap";
import { Careful } from "./views/Careful";
import { Explorer } from "./views/Explorer";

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

export function explorer(mount: Mount): void {
  mount.root.ariaLabel = "Explorer";
  const state = browse(mount, Exploration, Explorer);
  mount.on("change:_version", () => state.reload());
  state.reload();
}

export function map(mount: Mount): void {
  mount.root.ariaLabel = "Map of attacks";
  browse(mount, Atlas, AttackMap).locate();
}
