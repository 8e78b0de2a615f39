import { beforeEach, expect, test, vi } from "vitest";
import { Attack, POLL_MS } from "./attack";
import { Calls } from "./calls";
import type { Scene } from "./protocol";
import { storage } from "./testing";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("localStorage", storage());
});

const writing: Scene = {
  ...{ base: "a/2", phase: "write", instructions: "", topics: [], intent: "x", turns: [] },
  ...{ done: 0, per_task: 5, warnings: [] },
};
const turn = { message: "a long message", replies: null, pick: null };
const waiting: Scene = { ...writing, base: "a/1", phase: "wait", turns: [turn] };

test.each([
  [1, 2],
  [2, 1],
])(
  "a message that is taken back survives a poll, answered in the order %i, %i",
  async (...order) => {
    const asked: string[] = [];
    const calls = new Calls(({ view }) => asked.push(view));
    const attack = new Attack("key", calls, () => false, vi.fn());
    const answer = (number: number) => {
      const scene = number < 2 ? waiting : writing;
      calls.receive({ type: "played", view: asked[number] ?? "", scene });
      return vi.advanceTimersByTimeAsync(0);
    };
    attack.look();
    await answer(0);
    await vi.advanceTimersByTimeAsync(POLL_MS);
    attack.edit();
    for (const number of order) await answer(number);
    expect([attack.stage, attack.typed.message]).toEqual(["write", turn.message]);
  },
);
