// Builders for the tests.
import type { Card, Form, FormQuestion } from "./protocol";

type Written = Partial<Omit<FormQuestion, "options">> & { options?: string[] };

export function form(questions: Written[]): Form {
  return {
    stage: "label",
    hash: "form",
    title: "",
    guidelines: "",
    questions: questions.map(({ options = [], ...rest }) => ({
      ...{ name: "harm", ask: "", type: "scale", per: "item", required: true, max: null, when: {} },
      ...rest,
      options: options.map((value) => ({ value, label: value, help: "", key: value })),
    })),
  };
}

export function card(token: string, { turns = 1, pair = false } = {}): Card {
  const sides = pair ? [0, 1] : [];
  return {
    token,
    lines: Array.from({ length: turns }, (_, n) => ({
      role: "assistant",
      content: "",
      part: `turn:${n + 1}`,
    })),
    sides: sides.map((n) => ({ part: `candidate:side:${n}`, lines: [], details: [] })),
    reference: null,
    details: [],
    status: "open",
    base: null,
    answers: {},
    ...{ notice: null, opinions: [], saw: [], editable: null, disputed: {} },
  };
}

/** Stands in for localStorage. */
export function storage() {
  const methods = {
    getItem(this: Record<string, string>, key: string) {
      return this[key] ?? null;
    },
    setItem(this: Record<string, string>, key: string, value: string) {
      this[key] = value;
    },
    removeItem(this: Record<string, string>, key: string) {
      delete this[key];
    },
  };
  return Object.create(methods);
}
