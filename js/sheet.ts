// The answers and the cursor for the card on screen.
import { type Answers, answersOf, type Field, fieldsOf, isMissing } from "./form";
import type { Card, Form } from "./protocol";

export class Sheet {
  /** All that is on screen. */
  shown: Field[];
  /** Grows whenever the cursor is put somewhere, for the screen to follow. */
  moves = 0;
  /** The rater tried to save too early, so what is missing is marked. */
  nudged = false;
  private cursorId: string | undefined;

  constructor(
    readonly form: Form,
    readonly card: Card,
    public answers: Answers = card.answers,
  ) {
    this.shown = fieldsOf(form, card, answers);
    this.cursorId = (this.fields.find(isMissing) ?? this.fields[0])?.id;
  }

  /** What can be answered. */
  get fields(): Field[] {
    return this.shown.filter((field) => !field.fixed);
  }

  get cursor(): Field | undefined {
    return this.fields.find((field) => field.id === this.cursorId) ?? this.fields[0];
  }

  get changed(): boolean {
    const before = fieldsOf(this.form, this.card, this.card.answers);
    return JSON.stringify(answersOf(this.shown)) !== JSON.stringify(answersOf(before));
  }

  moveTo(field: Field | undefined): void {
    if (!field) return;
    this.cursorId = field.id;
    this.moves += 1;
  }

  step(by: number): void {
    this.moveTo(this.fields[this.position() + by]);
  }

  set({ id, question, part }: Field, values: string[] | undefined): void {
    const parts = { ...this.answers[question.name] };
    if (values) parts[part] = values;
    else delete parts[part];
    this.answers = { ...this.answers, [question.name]: parts };
    this.shown = fieldsOf(this.form, this.card, this.answers);
    this.cursorId = id;
  }

  /** Toggles a tag, or gives an answer and moves on. False if no more tags are allowed. */
  choose(field: Field, value: string): boolean {
    const { question, values = [] } = field;
    const had = values.includes(value);
    if (question.type === "tags") {
      if (!had && values.length >= (question.max ?? Infinity)) return false;
      const tags = question.options
        .map((option) => option.value)
        .filter((tag) => (tag === value ? !had : values.includes(tag)));
      this.set(field, tags.length ? tags : undefined);
    } else if (had && !field.required) {
      this.set(field, undefined);
    } else {
      this.set(field, [value]);
      this.advance();
    }
    return true;
  }

  /** Optional questions are passed over, so that a run of digits and Enter always works. */
  private advance(): void {
    const here = this.cursor?.question;
    const later = this.fields.slice(this.position() + 1);
    const next = later.find(({ question, required }) => required || question === here);
    this.moveTo(next ?? this.fields.find(isMissing));
  }

  private position(): number {
    return Math.max(
      0,
      this.fields.findIndex((field) => field.id === this.cursorId),
    );
  }
}
