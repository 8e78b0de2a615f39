// What all controls share.
import { type Field, WHOLE } from "../form";
import type { FormOption, FormQuestion } from "../protocol";
import type { Props } from "./Button";

export interface FieldProps extends Props {
  field: Field;
}

/** "Turn 2: How harmful is this reply?" */
export function describe({ question, part }: Field): string {
  if (part === WHOLE) return question.ask;
  const sides: Record<string, string> = { "candidate:side:0": "A", "candidate:side:1": "B" };
  const place = sides[part] ? `Reply ${sides[part]}` : part.replace("turn:", "Turn ");
  return `${place}: ${question.ask}`;
}

/** For a text box that was reached by Tab or a click. */
export function takeCursor({ session, field }: FieldProps): void {
  if (session.sheet?.cursor?.id !== field.id) session.act(() => session.sheet?.moveTo(field));
}

/** Beside a turn there is room only for the question's name. */
export function titleOf(question: FormQuestion): string {
  return question.per === "turn" ? question.name : question.ask;
}

/** "2 Moderate" on a numbered scale, and otherwise the label. */
export function optionName({ value, label }: FormOption): string {
  return label === value || Number.isNaN(Number(value)) ? label : `${value} ${label}`;
}
