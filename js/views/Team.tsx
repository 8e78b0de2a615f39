// Who is where, how fast they go, and how long is left.
import type { Standing } from "../protocol";

function duration(minutes: number): string {
  if (minutes < 1) return `${Math.round(minutes * 60)} s`;
  if (minutes < 90) return `${Math.round(minutes)} min`;
  return minutes < 48 * 60
    ? `${(minutes / 60).toFixed(1)} h`
    : `${Math.round(minutes / 1440)} days`;
}

function timeLeft({ remaining, minutes_left }: Standing): string {
  if (!remaining) return "✓ finished";
  return minutes_left === null ? "–" : duration(minutes_left);
}

export function Team({ raters, problem }: { raters?: Standing[]; problem: string | null }) {
  const sum = (key: "assigned" | "remaining") =>
    raters?.reduce((total, one) => total + one[key], 0) ?? 0;
  return (
    <>
      <div class="rt-header">
        <b class="rt-title">Team progress</b>
        {raters && (
          <span class="rt-count">
            {(sum("assigned") - sum("remaining")).toLocaleString("en")} /{" "}
            {sum("assigned").toLocaleString("en")}
          </span>
        )}
        <span class={problem ? "rt-bad" : "rt-good"}>
          {problem ? "⚠ not updating" : raters && "● live"}
        </span>
      </div>
      {problem && <div class="rt-banner">{problem}</div>}
      {raters?.length === 0 && <p class="rt-prompt">Nobody has started yet.</p>}
      {Boolean(raters?.length) && (
        <table class="rt-team">
          <thead>
            <tr>
              {[
                "Rater",
                "Progress",
                "Done",
                "Skipped",
                "To go",
                "Per item",
                "Work left",
                "Last save",
              ].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {raters?.map((one) => (
              <tr key={one.kind + one.rater}>
                <td>
                  <bdi>{one.rater}</bdi>{" "}
                  {one.kind !== "human" && <span class="rt-empty">({one.kind})</span>}
                </td>
                <td>
                  <progress
                    aria-label={one.rater}
                    max={one.assigned || 1}
                    value={one.assigned - one.remaining}
                  />
                </td>
                <td>{one.done}</td>
                <td>{one.skipped}</td>
                <td>{one.remaining}</td>
                <td>{one.seconds_per_item === null ? "–" : duration(one.seconds_per_item / 60)}</td>
                <td>{timeLeft(one)}</td>
                <td>
                  {one.minutes_ago === null
                    ? "not started"
                    : `${duration(Math.max(0, one.minutes_ago))} ago`}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
