import type { ComponentChildren } from "preact";
import type { Session } from "../session";

export interface Props {
  session: Session;
}

interface ButtonProps extends Props {
  run(): void;
  children: ComponentChildren;
  hotkey?: string;
  primary?: boolean;
  pressed?: boolean;
  disabled?: boolean;
}

export function Key({ children }: { children: ComponentChildren }) {
  return (
    <span class="rt-key" aria-hidden="true">
      {children}
    </span>
  );
}

export function Button({ session, run, children, hotkey, ...state }: ButtonProps) {
  return (
    <button
      type="button"
      class={state.primary ? "rt-button rt-primary" : "rt-button"}
      aria-pressed={state.pressed}
      disabled={state.disabled}
      onClick={() => session.act(run)}
    >
      {children}
      {hotkey && <Key>{hotkey}</Key>}
    </button>
  );
}
