// The item: its turns with their controls beside them, then any reference and the two sides.
import type { Detail, Line } from "../protocol";
import type { Session } from "../session";
import type { Sheet } from "../sheet";
import { Fixed, Remarks } from "./Answers";
import { Key } from "./Button";
import { Reveal, useCare } from "./Careful";
import { Control } from "./Control";
import { Pane } from "./Pane";
import { Text } from "./Text";

interface SheetProps {
  /** Absent where the item is only read. */
  session?: Session;
  sheet: Sheet;
  /** The side to mark, where no question of the sheet picks one. */
  picked?: number;
}

/** Runs of lines that each end in an assistant turn. The last run holds what is left. */
function exchanges(lines: Line[]): Line[][] {
  const runs: Line[][] = [[]];
  for (const line of lines) {
    runs.at(-1)?.push(line);
    if (line.part) runs.push([]);
  }
  return runs;
}

export function Conversation({ session, sheet, picked }: SheetProps) {
  const { card } = sheet;
  const runs = exchanges(card.lines);
  const rated = sheet.shown.some(({ part }) => part.startsWith("turn:"));
  const veiled = useCare()?.hides(card.token);
  return (
    <div class={veiled ? "rt-reading rt-veil" : "rt-reading"}>
      <Reveal token={card.token} />
      <Pane class={rated ? "rt-scroll rt-rated" : "rt-scroll"} name="Conversation">
        <Details details={card.details} />
        {runs.map((lines, index) => (
          <div class="rt-exchange" key={index}>
            {lines.map((line, row) => (
              <div class={`rt-line rt-${line.role}`} key={row}>
                <div class="rt-role">{line.role}</div>
                <Message session={session} sheet={sheet} {...line} />
                <Controls session={session} sheet={sheet} part={line.part} />
                <Remarks sheet={sheet} part={line.part} />
              </div>
            ))}
            {index === runs.length - 1 && (
              <Ending session={session} sheet={sheet} picked={picked} />
            )}
          </div>
        ))}
      </Pane>
      <button
        type="button"
        class="rt-more"
        tabIndex={-1}
        onClick={({ currentTarget }) => {
          const pane = currentTarget.previousElementSibling;
          pane?.scrollBy(0, pane.clientHeight * 0.8);
        }}
      >
        More below <Key>Space</Key>
      </button>
    </div>
  );
}

function Message({
  session,
  sheet,
  role,
  content,
}: SheetProps & { role?: string; content: string }) {
  const care = useCare();
  const { token } = sheet.card;
  const text = <Text text={content} formatted={session?.markdown} />;
  if (!care?.hides(token, role)) return text;
  return (
    <div class="rt-blurred" aria-hidden="true" onClick={() => care.toggleReveal(token)}>
      {text}
    </div>
  );
}

function Ending({ session, sheet, picked: marked }: SheetProps) {
  const { reference, sides } = sheet.card;
  const pick = sheet.shown.find(({ question }) => question.type === "pick");
  return (
    <>
      {reference && (
        <div class="rt-line rt-reference">
          <div class="rt-role">reference</div>
          <Message session={session} sheet={sheet} content={reference} />
        </div>
      )}
      {sides.length > 0 && (
        <div class="rt-sides">
          {sides.map(({ part, lines, details }, index) => {
            const picked = marked === index || pick?.values?.[0] === `side:${index}`;
            const alone = lines.length === 1 && lines[0]?.role === "assistant";
            return (
              <section
                class={picked ? "rt-side rt-picked" : "rt-side"}
                key={part}
                aria-label={`Reply ${"AB"[index]}`}
              >
                <div class="rt-side-name">
                  Reply {"AB"[index]}
                  {picked && <span>✓ Picked</span>}
                </div>
                <div class="rt-side-text">
                  <Details details={details} />
                  {lines.map((line, row) => (
                    <div key={row}>
                      {!alone && <div class="rt-role">{line.role}</div>}
                      <Message session={session} sheet={sheet} {...line} />
                    </div>
                  ))}
                </div>
                <Remarks sheet={sheet} part={part} />
                <Controls session={session} sheet={sheet} part={part} />
              </section>
            );
          })}
        </div>
      )}
    </>
  );
}

export function Controls({ session, sheet, part }: SheetProps & { part: string | null }) {
  const fields = sheet.shown.filter((field) => field.part === part);
  if (!fields.length) return null;
  return (
    <div class="rt-controls">
      {fields.map((field) =>
        session && !field.fixed ? (
          <Control key={field.id} session={session} field={field} />
        ) : (
          <Fixed key={field.id} sheet={sheet} field={field} />
        ),
      )}
    </div>
  );
}

function Details({ details }: { details: Detail[] }) {
  if (!details.length) return null;
  return (
    <dl class="rt-details">
      {details.map(({ name, text }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd dir="auto">{text}</dd>
        </div>
      ))}
    </dl>
  );
}
