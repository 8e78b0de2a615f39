// The attack view's place in the page: its keys, its focus and its scrolling.
import { render } from "preact";
import { Attack } from "./attack";
import { download } from "./download";
import { isComposing } from "./keys";
import { callsOf, careOf, focused, hasFocus, type Mount, TEXT_BOX } from "./mount";
import { AttackView } from "./views/AttackView";
import { Careful } from "./views/Careful";

export function attack(mount: Mount): void {
  const { model, root, signal } = mount;
  root.ariaLabel = "Red teaming";
  const calls = callsOf(mount);
  const care = careOf(mount, draw);
  const state = new Attack(model.get("_storage_key"), calls, (token) => care.hides(token), draw);
  const find = (selector: string) => root.querySelector<HTMLElement>(selector);
  const offer = () =>
    download(calls).catch((problem) =>
      state.act(() => {
        state.problem = `Not downloaded. ${problem}`;
      }),
    );
  let drawn = "";

  function draw(): void {
    const hadFocus = hasFocus(root);
    state.stopwatch.held = care.page !== null;
    render(
      <Careful care={care}>
        <AttackView state={state} rater={model.get("_rater")} download={offer} />
      </Careful>,
      root,
    );
    const now = `${care.page} ${state.stage} ${state.scene?.base}`;
    const pane = find(".rt-scroll");
    if (now !== drawn) {
      const latest = [...root.querySelectorAll(".rt-user")].at(-1)?.getBoundingClientRect();
      pane?.scrollBy(0, (latest?.top ?? 0) - pane.getBoundingClientRect().top);
    }
    const more = pane && pane.scrollHeight - pane.scrollTop - pane.clientHeight > 10;
    pane?.parentElement?.toggleAttribute("data-more", Boolean(more));
    if (hadFocus && (now !== drawn || !hasFocus(root))) {
      (find("textarea") ?? root).focus({ preventScroll: true });
    }
    drawn = now;
  }

  function actionFor({ key, shiftKey }: KeyboardEvent, target: HTMLElement) {
    const { stage } = state;
    if (target.matches(TEXT_BOX)) {
      if (key === "Escape") return () => root.focus();
      return key === "Enter" && !shiftKey ? () => state.goOn() : undefined;
    }
    if (target.matches("button") && [" ", "Enter"].includes(key)) return undefined;
    const choice = (stage === "pick" ? "ab" : stage === "rate" ? "01234" : "").indexOf(
      key.toLowerCase(),
    );
    if (choice >= 0) return () => state.choose(choice);
    const pane = find(".rt-scroll");
    const actions: Record<string, () => void> = {
      enter: () => state.goOn(),
      escape: () => state.setRating(false),
      e: () => state.edit(),
      f: () => state.setRating(true),
      g: () => {
        state.showInstructions = !state.showInstructions;
      },
      d: offer,
      " ": () => pane?.scrollBy(0, pane.clientHeight * (shiftKey ? -0.8 : 0.8)),
    };
    return actions[key.toLowerCase()];
  }

  function press(event: KeyboardEvent): void {
    event.stopPropagation();
    state.stopwatch.tick();
    const command = (event.ctrlKey || event.metaKey || event.altKey) && event.key !== "Enter";
    const action = !command && !isComposing(event) && actionFor(event, event.target as HTMLElement);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key === " ") state.act(action);
  }

  root.addEventListener("keydown", press, { signal });
  root.addEventListener("scroll", draw, { signal, capture: true });
  root.addEventListener("focusout", () => state.stopwatch.pause(), { signal });
  root.addEventListener(
    "click",
    ({ detail }) => {
      // After a click, Enter should go on rather than press the same button again.
      if (detail && !care.page && focused(root)?.matches("button"))
        root.focus({ preventScroll: true });
    },
    { signal },
  );
  signal.addEventListener("abort", () => state.close());
  draw();
  state.look();
}
