import { beforeEach, expect, test, vi } from "vitest";
import { PATIENCE_MS, type Reply, type Request } from "./link";
import { Session } from "./session";
import { card, form, storage } from "./testing";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("localStorage", storage());
});

/** A view of items a, b and c, whose kernel says only what the test makes it say. */
function open(key = "study", first = "dealt") {
  const sent: Request[] = [];
  const session = new Session({
    ...{ key, rater: "ana", folder: "", served: false, hides: () => false, async download() {} },
    send: (request) => sent.push(request),
    draw() {},
    afterPaint: (task) => task(),
  });
  session.link.flush();
  const reply = (message: object) =>
    session.link.receive({ view: sent[0]?.view, ...message } as Reply);
  const deal = (ahead = ["a", "b", "c"], type = "dealt") =>
    reply({
      type,
      deck: {
        ...{ behind: [], set_aside: [], done: 0, skipped: 0, warnings: [], now: 0 },
        form: form([{ options: ["0", "1"] }]),
        cards: ahead.map((token) => card(token)),
        ahead,
        remaining: ahead.length,
      },
    });
  deal(first === "dealt" ? undefined : ["a"], first);
  const rate = (value: string) => {
    if (session.sheet?.cursor) session.choose(session.sheet.cursor, value);
    session.save();
  };
  const saves = () => sent.flatMap((request) => (request.type === "save" ? [request.entry] : []));
  return { session, reply, deal, rate, saves };
}

test("an entry is unsaved until this view hears that it is on disk", () => {
  const { session, reply, rate, saves } = open();
  rate("1");
  const id = saves()[0]?.id;
  reply({ type: "saved", id, view: "another" });
  expect([session.sheet?.card.token, session.link.pending.length]).toEqual(["b", 1]);
  reply({ type: "saved", id, notice: null });
  expect(session.trail.counts()).toEqual({ done: 1, skipped: 0, open: 2 });
  expect([session.link.pending, Object.keys(localStorage)]).toEqual([[], []]);
});

test("a new view replays the outbox in order, for that study and rater only", () => {
  const first = open();
  first.rate("1");
  first.session.back();
  first.rate("0");
  expect(first.saves()[1]?.base).toBe(first.saves()[0]?.id);
  expect(open().saves()).toEqual(first.saves());
  expect(open("another study").saves()).toEqual([]);
});

test("silence is shown, nothing piles up, and all is sent again on a sign of life", () => {
  const { session, deal, rate, saves } = open();
  rate("1");
  vi.advanceTimersByTime(PATIENCE_MS);
  rate("0");
  vi.advanceTimersByTime(600_000);
  expect([session.link.silent, saves().length]).toEqual([true, 1]);
  deal();
  expect([session.link.silent, saves().map(({ token }) => token)]).toEqual([
    false,
    ["a", "a", "b"],
  ]);
});

test.each([
  [false, 2],
  [true, 1],
])("a failure with refused=%s is sent %i times and kept", (refused, times) => {
  const { session, reply, rate, saves } = open();
  rate("1");
  reply({ type: "failed", id: saves()[0]?.id, message: "No", refused });
  vi.advanceTimersByTime(PATIENCE_MS);
  expect([saves().length, session.link.pending.length]).toEqual([times, 1]);
});

test("with full storage a save still goes out, and is known not to survive a reload", () => {
  const { session, rate, saves } = open();
  vi.spyOn(localStorage, "setItem").mockImplementation(() => {
    throw new Error("Quota exceeded");
  });
  rate("1");
  expect([saves().length, session.link.pending[0]?.kept]).toEqual([1, false]);
});

test("a new deck never swaps the item that is being read", () => {
  const { session, deal, rate, saves } = open();
  deal(["c"]);
  rate("1");
  expect([saves()[0]?.token, session.sheet?.card.token]).toEqual(["a", "c"]);
});

test("time counts while the rater is there, up to two idle minutes", () => {
  const { session, rate, saves } = open();
  for (const pause of [5_000, 3_600_000]) {
    session.stopwatch.tick();
    vi.advanceTimersByTime(pause);
  }
  session.stopwatch.pause();
  vi.advanceTimersByTime(60_000);
  session.act(() => rate("1"));
  expect(saves()[0]?.seconds).toBe(125);
});

test("a correction cannot be left behind unnoticed", () => {
  const { session, rate, saves } = open();
  rate("1");
  session.back();
  if (session.sheet?.cursor) session.choose(session.sheet.cursor, "0");
  expect(session.hint).toBe("Changed from 1 to 0.");
  session.act(() => session.forward());
  expect([session.sheet?.card.token, session.hint]).toEqual([
    "a",
    expect.stringContaining("not saved"),
  ]);
  expect(open().session.sheet?.answers).toEqual({ harm: { item: ["0"] } }); // Nor by a reload.
  session.act(() => session.forward());
  session.back();
  expect([session.sheet?.answers, saves().length]).toEqual([{ harm: { item: ["1"] } }, 1]);
});

test("a preview can be answered before the whole deck comes, unless work is in hand", () => {
  const { session, rate, deal } = open("study", "previewed");
  expect(session.sheet?.card.token).toBe("a");
  rate("1");
  deal();
  expect([session.sheet?.card.token, session.link.pending.length]).toEqual(["b", 1]);
  expect(open("study", "previewed").session.sheet).toBeUndefined();
});
