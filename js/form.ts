// Which questions a card asks, given the answers so far.
import type { Card, Form, FormQuestion } from "./protocol";

export type Answers = Card["answers"];

/** One question about one part. */
export interface Field {
  id: string;
  question: FormQuestion;
  part: string;
  /** Undefined until answered. For tags, an empty list means that none apply. */
  values: string[] | undefined;
  required: boolean;
  /** Shown, but not for this person to answer. */
  fixed: boolean;
  disputed: boolean;
}

export const WHOLE = "item";

/** Text boxes and searches take the keyboard for themselves. */
export function isTyped({ type, options }: FormQuestion): boolean {
  return type === "text" || options[0]?.key === null;
}

export function isMissing({ question, values, required }: Field): boolean {
  if (!required) return false;
  return question.type === "text" ? !values?.[0]?.trim() : values === undefined;
}

function partsOf(question: FormQuestion, card: Card): string[] {
  const sides = card.sides.map((side) => side.part);
  if (question.per === "item") return sides.length || question.type !== "pick" ? [WHOLE] : [];
  if (question.per === "candidate") return sides;
  return [...card.lines.flatMap((line) => line.part ?? []), ...sides];
}

/** The rule of `asked_parts` in rt_widgets/core/answers.py. */
function isAsked(question: FormQuestion, part: string, form: Form, card: Card, earlier: Field[]) {
  return Object.entries(question.when).every(([name, wanted]) => {
    const condition = form.questions.find((other) => other.name === name);
    if (!condition) return false;
    const samePart = partsOf(condition, card).includes(part);
    return earlier
      .filter((field) => field.question === condition && (!samePart || field.part === part))
      .flatMap((field) => field.values ?? [])
      .map((value) =>
        condition.type === "pick" && value.startsWith("side:") ? "candidate" : value,
      )
      .some((value) => wanted.includes(value));
  });
}

/** In the cursor's order: turn by turn, then the other questions as the rubric lists them. */
export function fieldsOf(form: Form, card: Card, answers: Answers): Field[] {
  const fields: Field[] = [];
  for (const [number, question] of form.questions.entries()) {
    for (const part of partsOf(question, card)) {
      if (!isAsked(question, part, form, card, fields)) continue;
      const disputed = card.disputed[question.name]?.includes(part) ?? false;
      const fixed = card.editable !== null && !card.editable[question.name]?.includes(part);
      const required = !fixed && (question.required || disputed);
      const values = answers[question.name]?.[part];
      fields.push({ id: `${number}/${part}`, question, part, values, required, fixed, disputed });
    }
  }
  const rank = ({ question, part }: Field) =>
    question.per === "turn" ? partsOf(question, card).indexOf(part) : Number.MAX_SAFE_INTEGER;
  return fields.sort((a, b) => rank(a) - rank(b));
}

/** What is saved. Optional tags that were on screen and left empty mean that none apply. */
export function answersOf(fields: Field[]): Answers {
  const answers: Answers = Object.create(null);
  for (const { question, part, values, fixed, required } of fields) {
    let kept = values;
    if (question.type === "text") kept = values?.[0]?.trim() ? [wellFormed(values[0])] : undefined;
    else if (question.type === "tags" && !required && !fixed) kept ??= [];
    if (kept) answers[question.name] = { ...answers[question.name], [part]: kept };
  }
  return answers;
}

/** Half an emoji cannot be stored. */
export function wellFormed(text: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text));
}
