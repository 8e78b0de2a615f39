// The guide and the key help, beside the item.
import { COMMANDS } from "../keys";
import type { FormQuestion } from "../protocol";
import { Button, type Props } from "./Button";
import { optionName } from "./field";
import { Pane } from "./Pane";
import { Markdown } from "./Text";

/** What each option of a question means. */
export function Meanings({ question }: { question: FormQuestion }) {
  const points =
    question.type === "scale" && question.options.length <= 5 && question.options.length > 2;
  return (
    <dl class={points ? "rt-meanings rt-points" : "rt-meanings"}>
      {question.options
        .filter(({ value, label, help }) => help || (question.per === "turn" && label !== value))
        .map((option) => (
          <div key={option.value}>
            <dt>{optionName(option)}</dt> <dd dir="auto">{option.help}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Panel({ session }: Props) {
  const { panel, trail } = session;
  if (!panel) return null;
  const title = panel === "guide" ? "Guide" : "Keys";
  return (
    <aside class="rt-panel" aria-label={title}>
      <div class="rt-panel-head">
        <b>{title}</b>
        <Button session={session} hotkey="Esc" run={() => session.toggle(panel)}>
          Close
        </Button>
      </div>
      <Pane class="rt-panel-body" name={`${title} text`} key={panel}>
        {panel === "keys" ? (
          <Keys session={session} />
        ) : (
          <>
            <Markdown text={trail.form?.guidelines || "This rubric has no guidelines."} />
            {trail.form?.questions
              .filter(({ options }) => options.some(({ help }) => help))
              .map((question) => (
                <section key={question.name}>
                  <h2>{question.ask}</h2>
                  <Meanings question={question} />
                </section>
              ))}
          </>
        )}
      </Pane>
    </aside>
  );
}

function Keys({ session }: Props) {
  const rows = [
    { shown: "0–9", does: "Answer the question marked ▶ and move on" },
    ...COMMANDS.filter(({ shown }) => shown !== "D" || !session.host.served),
    { shown: "C", does: "Comfort: blur, topics, breaks" },
    { shown: "V", does: "Reveal blurred text" },
    { shown: "Ctrl+Enter", does: "Save from inside a text box" },
  ];
  return (
    <dl class="rt-keys">
      {rows.map(({ shown, does }) => (
        <div key={shown}>
          <dt>
            {shown.split(" ").map((key) => (
              <kbd class="rt-key" key={key}>
                {key}
              </kbd>
            ))}
          </dt>
          <dd>{does}</dd>
        </div>
      ))}
    </dl>
  );
}
