import type { ComponentChildren } from "preact";
import type { Session } from "../session";

export interface Props {
  session: Session;
}

interface ActionProps {
  run(): void;
  children: ComponentChildren;
  hotkey?: string;
  primary?: boolean;
  pressed?: boolean;
  disabled?: boolean;
}

interface ChoicesProps<T> {
  name: string;
  /** Each a value, a label and perhaps a key. */
  options: [T, string, string?][];
  chosen: (T | undefined)[];
  choose(value: T): void;
}

export function Key({ children }: { children: ComponentChildren }) {
  return (
    <span class="rt-key" aria-hidden="true">
      {children}
    </span>
  );
}

export function Action({ run, children, hotkey, ...state }: ActionProps) {
  return (
    <button
      type="button"
      class={state.primary ? "rt-button rt-primary" : "rt-button"}
      aria-pressed={state.pressed}
      disabled={state.disabled}
      onClick={() => run()}
    >
      {children}
      {hotkey && <Key>{hotkey}</Key>}
    </button>
  );
}

export function Button({ session, run, ...rest }: ActionProps & Props) {
  return <Action run={() => session.act(run)} {...rest} />;
}

/** For questions that are no part of a rubric. */
export function Choices<T>({ name, options, chosen, choose }: ChoicesProps<T>) {
  return (
    <fieldset class="rt-choices" aria-label={name}>
      <b>{name}</b>
      <div class="rt-options">
        {options.map(([value, label, key]) => (
          <button
            key={value}
            type="button"
            class="rt-option"
            aria-pressed={chosen.includes(value)}
            onClick={() => choose(value)}
          >
            {key && <Key>{key}</Key>}
            <bdi>{label}</bdi>
          </button>
        ))}
      </div>
    </fieldset>
  );
}
