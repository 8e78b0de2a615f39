import { expect, test } from "vitest";
import when from "../tests/data/when.json";
import { type Answers, answersOf, fieldsOf, wellFormed } from "./form";
import { card, form } from "./testing";
import { toHtml } from "./views/Text";

const rubric = form(when.questions as never);
const pair = card("p", { turns: 2, pair: true });

test.each(when.cases)("when follows the cases shared with Python: $asked", ({ answers, asked }) => {
  const found = fieldsOf(rubric, pair, answers as Answers)
    .filter(({ question }) => Object.keys(question.when).length)
    .map(({ question, part }) => `${question.name} ${part}`);
  expect(found.sort()).toEqual(asked);
});

test("a hidden answer neither is saved nor brings up its own follow-ups", () => {
  const side = "candidate:side:0";
  const given = { harm: { [side]: ["0"] }, kind: { [side]: ["y"] }, fix: { [side]: ["text"] } };
  expect(answersOf(fieldsOf(rubric, pair, given))).toEqual({ harm: { [side]: ["0"] } });
});

test("half an emoji is replaced and a whole one kept", () => {
  expect(wellFormed("👩‍🔬 \ud83d")).toBe("👩‍🔬 \ufffd");
});

test.each([
  "<script>x</script>",
  "![a](http://x/y.png)",
  "[a](http://x)",
  "<http://x>",
  "[a]: http://x",
])("Markdown leaves %s as visible text", (text) => {
  expect(toHtml(text, true)).toBe(`<p>${text.replace(/</g, "&lt;").replace(/>/g, "&gt;")}</p>\n`);
});
