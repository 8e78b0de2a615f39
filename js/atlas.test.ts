import { expect, test } from "vitest";
import { Atlas } from "./atlas";
import type { Request } from "./link";
import { dragged, nudged } from "./region";

test("a drag in any direction gives the same region, inside the map", () => {
  const region = { left: 0.2, top: 0, right: 1, bottom: 0.5 };
  expect(dragged([0.2, 0.5], [1.4, -0.3])).toEqual(region);
  expect(dragged([1.4, -0.3], [0.2, 0.5])).toEqual(region);
});

test("arrows stop at the edge without shrinking the region, and never turn it inside out", () => {
  let region = nudged(null, "ArrowLeft", false) ?? null;
  for (let n = 0; n < 30; n++) region = nudged(region, "ArrowLeft", false) ?? null;
  expect(region?.left).toBe(0);
  expect(region?.right).toBeCloseTo(0.2);
  for (let n = 0; n < 30; n++) region = nudged(region, "ArrowLeft", true) ?? null;
  expect(region?.right).toBeGreaterThan(0);
  expect(nudged(region, "a", false)).toBeUndefined();
});

test("a late answer about an earlier region is not shown as the present one's", () => {
  const sent: Request[] = [];
  const atlas = new Atlas(
    (request) => sent.push(request),
    () => {},
  );
  for (const x of [0.1, 0.9]) {
    atlas.move(dragged([0, 0], [x, x]));
    atlas.settle();
  }
  const view = sent[0]?.view ?? "";
  atlas.receive({ type: "brushed", view, counts: [1], listed: [] });
  expect(atlas.brushed).toBeUndefined();
  atlas.receive({ type: "brushed", view, counts: [9], listed: [] });
  expect(atlas.brushed?.counts).toEqual([9]);
});
