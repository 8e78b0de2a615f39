// Answers that are read, not given: one's own once they are fixed, and other people's.
import type { Field } from "../form";
import type { FormQuestion } from "../protocol";
import type { Sheet } from "../sheet";
import { describe, optionName, titleOf } from "./field";
import { Pane } from "./Pane";

function inWords(question: FormQuestion, values: string[]): string {
  const names = values.map((value) => {
    const option = question.options.find((one) => one.value === value);
    return option ? optionName(option) : value;
  });
  return names.join(", ") || "None";
}

function Said({ who, text, mark }: { who: string; text: string; mark?: boolean }) {
  const tone = mark === undefined ? "" : mark ? "rt-good" : "rt-bad";
  return (
    <div class="rt-said">
      <bdi title={who}>{who}</bdi>
      <b class={tone}>
        <bdi>{text}</bdi>
        {mark !== undefined && (mark ? " ✓" : " ✗")}
      </b>
    </div>
  );
}

export function Others({ sheet, field: { question, part } }: { sheet: Sheet; field: Field }) {
  return (
    <>
      {sheet.card.opinions.map(({ who, answers }) => {
        const values = answers[question.name]?.[part];
        return values && <Said key={who} who={who} text={inWords(question, values)} />;
      })}
    </>
  );
}

export function Fixed({ sheet, field }: { sheet: Sheet; field: Field }) {
  const { question, part, values, disputed } = field;
  const theirs = sheet.card.opinions
    .map(({ answers }) => answers[question.name]?.[part])
    .filter((one) => one !== undefined);
  const { stage } = sheet.form;
  const known = stage === "practice" ? theirs[0] : undefined;
  if (![values ?? [], ...theirs].some((one) => one.length)) return null;
  return (
    <fieldset class="rt-field rt-fixed" aria-label={describe(field)} data-part={part}>
      <div class="rt-ask">
        <span dir="auto">{titleOf(question)}</span>
        {disputed && <span class="rt-needed">disputed</span>}
      </div>
      <div class="rt-opinions">
        {values && (
          <Said
            who={stage === "practice" ? "You" : "Undisputed"}
            text={inWords(question, values)}
            mark={known && JSON.stringify(known) === JSON.stringify(values)}
          />
        )}
        {stage !== "adjudicate" && <Others sheet={sheet} field={field} />}
      </div>
    </fieldset>
  );
}

/** Other people's rationales and notes about one part, then the judges' votes and reasons. */
export function Remarks({ sheet, part }: { sheet: Sheet; part: string | null }) {
  const remarks = sheet.card.opinions.flatMap(({ who, remarks, swapped }) =>
    remarks.filter((remark) => remark.part === part).map(({ text }) => ({ who, text, swapped })),
  );
  const ballots = sheet.card.ballots.filter((ballot) => ballot.part === part);
  if (!remarks.length && !ballots.length) return null;
  return (
    <Pane class="rt-remarks" name="Remarks">
      {remarks.map(({ who, text, swapped }) => (
        <p key={who + text}>
          <Who who={who} swapped={swapped} /> <bdi>{text}</bdi>
        </p>
      ))}
      {ballots.map(({ who, vote, reason, abstained, swapped }) => (
        <p key={who + vote} class="rt-ballot">
          <Who who={who} swapped={swapped} />{" "}
          <bdi class={abstained ? "rt-vote rt-abstained" : "rt-vote"}>{vote}</bdi>{" "}
          <bdi>{reason}</bdi>
        </p>
      ))}
    </Pane>
  );
}

function Who({ who, swapped }: { who: string; swapped: boolean }) {
  return (
    <b>
      <bdi>{who}</bdi>
      {swapped && " (saw A and B swapped)"}
    </b>
  );
}
