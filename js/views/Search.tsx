// For lists with too many options to give each a key.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isComposing } from "../keys";
import { randomId } from "../link";
import { describe, type FieldProps, takeCursor } from "./field";

export function Search({ session, field }: FieldProps) {
  const { question, values = [] } = field;
  const id = useMemo(randomId, []);
  const list = useRef<HTMLDivElement>(null);
  const [{ open, query, at }, setState] = useState({ open: false, query: "", at: -1 });
  const wanted = query.trim().toLowerCase();
  const starts = (label: string) => Number(label.toLowerCase().startsWith(wanted));
  const matches = question.options
    .filter(({ value, label }) => `${value} ${label}`.toLowerCase().includes(wanted))
    .sort((a, b) => starts(b.label) - starts(a.label));

  useLayoutEffect(() => list.current?.children[at]?.scrollIntoView({ block: "nearest" }), [at]);

  function choose(value: string) {
    setState({ open: false, query: "", at: -1 });
    session.act(() => session.choose(field, value));
  }

  function press(event: KeyboardEvent) {
    if (isComposing(event) || event.ctrlKey || event.metaKey) return;
    const match = matches[at];
    if (event.key === "ArrowDown") {
      setState({ open: true, query, at: Math.min(at + 1, matches.length - 1) });
    } else if (event.key === "ArrowUp") {
      if (at < 0) session.act(() => session.sheet?.step(-1));
      else setState({ open, query, at: at - 1 });
    } else if (event.key === "Enter") {
      if (match) choose(match.value);
      else if (!query) (event.currentTarget as HTMLElement).closest<HTMLElement>(".rt")?.focus();
    } else if (event.key === "Backspace" && !query && values.length && !event.repeat) {
      remove(values.at(-1));
    } else return;
    event.preventDefault();
  }

  function remove(value: string | undefined) {
    const rest = values.filter((one) => one !== value);
    session.act(() => session.set(field, rest.length ? rest : undefined));
  }

  return (
    <>
      {question.options
        .filter(({ value }) => values.includes(value))
        .map(({ value, label }) => (
          <button
            key={value}
            type="button"
            class="rt-option rt-chip"
            aria-label={`Remove ${label}`}
            onClick={() => remove(value)}
          >
            <bdi>{label}</bdi> <span aria-hidden="true">×</span>
          </button>
        ))}
      <div class="rt-search">
        <input
          class="rt-input"
          role="combobox"
          aria-label={describe(field)}
          aria-expanded={open}
          aria-controls={id}
          aria-activedescendant={open && at >= 0 ? `${id}-${at}` : undefined}
          autocomplete="off"
          placeholder={`Type to search${question.max ? `, up to ${question.max}` : ""}…`}
          value={query}
          onFocus={() => {
            setState({ open: true, query: "", at: -1 });
            takeCursor({ session, field });
          }}
          onClick={() => setState({ open: true, query, at })}
          onBlur={() => setState({ open: false, query: "", at: -1 })}
          onInput={({ currentTarget: { value } }) =>
            setState({ open: true, query: value, at: value ? 0 : -1 })
          }
          onKeyDown={press}
        />
        <div
          class="rt-list"
          id={id}
          role="listbox"
          aria-label={question.ask}
          hidden={!open}
          ref={list}
        >
          {(open ? matches : []).map(({ value, label, help }, index) => (
            <div
              key={value}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              class={index === at ? "rt-at" : undefined}
              aria-selected={values.includes(value)}
              onMouseDown={(event) => {
                event.preventDefault(); // Or the box would blur and close the list first.
                choose(value);
              }}
            >
              <bdi>{label}</bdi> {help && <small>{help}</small>}
            </div>
          ))}
          {matches.length === 0 && <div class="rt-empty">Nothing matches</div>}
        </div>
      </div>
    </>
  );
}
