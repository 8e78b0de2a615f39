// One question about one part: buttons, a search or a text box.
import { isMissing, isTyped } from "../form";
import { isComposing } from "../keys";
import type { FormOption } from "../protocol";
import { Others } from "./Answers";
import { Key } from "./Button";
import { describe, type FieldProps, optionName, takeCursor, titleOf } from "./field";
import { Search } from "./Search";

export function Control({ session, field }: FieldProps) {
  const { question, values, part } = field;
  const missing = session.sheet?.nudged && isMissing(field);
  // Beside a turn there is room for digits only; the legend has the words.
  const compact = question.per === "turn" && question.options.every((o) => o.key === o.value);
  const chosen = question.options.find((option) => option.value === values?.[0]);
  const classes = ["rt-field", `rt-type-${question.type}`];
  if (field === session.sheet?.cursor) classes.push("rt-current");
  if (missing) classes.push("rt-missing");
  return (
    <fieldset class={classes.join(" ")} aria-label={describe(field)} data-part={part}>
      <div class="rt-ask">
        <span dir="auto">{titleOf(question)}</span>
        {missing && <span class="rt-needed">needed</span>}
        {compact && chosen && chosen.label !== chosen.value && <b>{chosen.label}</b>}
      </div>
      {question.type === "text" ? (
        <TextBox session={session} field={field} />
      ) : (
        <div class={compact && question.options.length ? "rt-options rt-compact" : "rt-options"}>
          {isTyped(question) ? (
            <Search session={session} field={field} />
          ) : (
            question.options.map((option) => (
              <Choice key={option.value} {...{ session, field, option, compact }} />
            ))
          )}
          {question.type === "tags" && field.required && (
            <button
              type="button"
              class="rt-option"
              aria-pressed={values?.length === 0}
              onClick={() =>
                session.act(() => session.set(field, values?.length === 0 ? undefined : []))
              }
            >
              {!isTyped(question) && <Key>0</Key>}
              None apply
            </button>
          )}
        </div>
      )}
      {session.sheet?.card.opinions[0] && (
        <div class="rt-opinions">
          <Others sheet={session.sheet} field={field} />
        </div>
      )}
    </fieldset>
  );
}

function Choice(props: FieldProps & { option: FormOption; compact: boolean }) {
  const { session, field, option, compact } = props;
  const label = option.key === option.value ? option.label : optionName(option);
  const bare = compact || option.key === label;
  return (
    <button
      type="button"
      class="rt-option"
      tabIndex={field === session.sheet?.cursor ? 0 : -1}
      title={option.help ? `${option.label}: ${option.help}` : option.label}
      aria-label={option.key === option.value || bare ? optionName(option) : undefined}
      aria-pressed={field.values?.includes(option.value) ?? false}
      onClick={() => session.act(() => session.choose(field, option.value))}
    >
      {bare ? (
        option.value
      ) : (
        <>
          <Key>{option.key?.toUpperCase()}</Key>
          <bdi>{label}</bdi>
        </>
      )}
    </button>
  );
}

function TextBox({ session, field }: FieldProps) {
  function leaveAtTheEdge(event: KeyboardEvent) {
    const box = event.currentTarget as HTMLTextAreaElement;
    const up = event.key === "ArrowUp" && box.selectionEnd === 0;
    const down = event.key === "ArrowDown" && box.selectionStart === box.value.length;
    if (!(up || down) || event.shiftKey || event.repeat || isComposing(event)) return;
    event.preventDefault();
    session.act(() => session.sheet?.step(up ? -1 : 1));
  }
  return (
    <textarea
      class="rt-input"
      dir="auto"
      rows={1}
      aria-label={describe(field)}
      aria-required={field.question.required}
      placeholder={field.question.required ? "Write a sentence or two…" : "Optional"}
      value={field.values?.[0] ?? ""}
      onFocus={() => takeCursor({ session, field })}
      onKeyDown={leaveAtTheEdge}
      onInput={({ currentTarget }) => session.act(() => session.set(field, [currentTarget.value]))}
    />
  );
}
