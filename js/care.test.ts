import { beforeEach, expect, test, vi } from "vitest";
import { Calls, WAIT_MS } from "./calls";
import { BREAK_MS, Care } from "./care";
import { Stopwatch } from "./stopwatch";
import { storage } from "./testing";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("localStorage", storage());
});

function open(key = "study") {
  const briefing = { key, reader: "ana", warning: "", topics: [], untagged: 0 };
  const survey = { feelings: [], levels: [], fewest_answers: 5 };
  return new Care({ ...briefing, ...survey }, new Calls(() => {}), () => {});
}

function work(care: Care, minutes: number) {
  for (let minute = 0; minute < minutes; minute++) {
    care.notice();
    vi.advanceTimersByTime(60_000);
  }
  care.notice();
}

test("the warning shows until it is passed, and again when it changes", () => {
  expect(open().page).toBe("warning");
  open().close();
  expect([open().page, open("new topics").page]).toEqual([null, "warning"]);
});

test("a break is due after thirty minutes in any widgets, unless one was taken", () => {
  open().close();
  work(open(), 20);
  const care = open();
  work(care, 9);
  expect(care.overdueMinutes).toBe(0);
  work(care, 1);
  expect(care.overdueMinutes).toBe(30);
  vi.advanceTimersByTime(BREAK_MS);
  work(care, 29);
  expect(care.overdueMinutes).toBe(0);
  care.prefer({ breakMinutes: 0 });
  work(care, 90);
  expect(care.overdueMinutes).toBe(0);
});

test("an opt-out that Python has not confirmed is never shown as made", async () => {
  const care = open();
  void care.avoid("Fraud", true);
  care.close();
  expect(care.page).toBe("warning");
  await vi.advanceTimersByTimeAsync(WAIT_MS);
  expect(care.avoided).toBeUndefined();
  expect(care.problem).toContain("cannot be read or saved");
});

test("time away from the item does not count", () => {
  const stopwatch = new Stopwatch();
  for (const held of [false, true, true, false, false]) {
    stopwatch.held = held;
    stopwatch.tick();
    vi.advanceTimersByTime(1000);
  }
  expect(stopwatch.seconds).toBe(2);
});
