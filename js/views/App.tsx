import { WHOLE } from "../form";
import { Remarks } from "./Answers";
import { Banners } from "./Banners";
import type { Props } from "./Button";
import { Controls, Conversation } from "./Conversation";
import { Finished } from "./Finished";
import { Footer } from "./Footer";
import { describe } from "./field";
import { Header } from "./Header";
import { Pane } from "./Pane";
import { Meanings, Panel } from "./Panel";

export function App({ session }: Props) {
  const { sheet } = session;
  const question = sheet?.cursor?.question;
  return (
    <>
      <Header session={session} />
      <Banners session={session} />
      <div class="rt-body">
        {sheet ? (
          <div class="rt-item">
            <Conversation session={session} sheet={sheet} />
            <Remarks sheet={sheet} part={WHOLE} />
            {question && (
              <Pane class="rt-legend" name="What the answers mean">
                {question.per === "turn" && <b dir="auto">{question.ask}</b>}
                <Meanings question={question} />
              </Pane>
            )}
            <Controls session={session} sheet={sheet} part={WHOLE} />
          </div>
        ) : (
          <Finished session={session} />
        )}
        <Panel session={session} />
      </div>
      <Footer session={session} />
      <div class="rt-spoken" aria-live="polite">
        {spoken({ session })}
      </div>
    </>
  );
}

/** The cursor is not the browser's focus, so a screen reader is told where it is. */
function spoken({ session: { sheet, hint, trail } }: Props): string {
  const field = sheet?.cursor;
  const { open } = trail.counts();
  if (sheet && !field)
    return sheet.card.opinions.length ? "The known answers are shown beside yours." : "";
  if (!field) return trail.deck && !open ? "No items are left." : "";
  const options = field.question.options
    .filter(({ key }) => key)
    .map(
      ({ key, label, value }) =>
        `${key} ${label}${field.values?.includes(value) ? ", chosen" : ""}`,
    );
  return [hint, describe(field), ...options, `${open} items to go`].filter(Boolean).join(". ");
}
