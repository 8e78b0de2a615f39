// The screen when there is no item to show.
import { Button, type Props } from "./Button";
import { SurveyButton } from "./Careful";

const RATING = {
  verb: "rated",
  nothing: "No items are waiting for you.",
  next: "Tell the lead that you have finished, or go on in a new cell:",
  calls: {
    "study.labels()": "every answer, as a table",
    "study.progress()": "how far everyone is",
    "rt.agreement(study)": "how well you agree",
  },
};

const ENDINGS: Record<string, Omit<typeof RATING, "calls"> & { calls: Record<string, string> }> = {
  practice: {
    ...RATING,
    verb: "practised on",
    next: "None of this counts towards agreement. When you are ready, in a new cell:",
    calls: { "study.annotate(your_name)": "the real items" },
  },
  adjudicate: {
    verb: "settled",
    nothing: "No disagreement is waiting.",
    next: "Go on in a new cell:",
    calls: {
      "rt.consensus(study)": "the settled labels",
      "study.outcomes()": "what was upheld, and why",
      'study.report("report.html")': "figures and methods",
    },
  },
};

function items(count: number): string {
  return `${count.toLocaleString("en")} ${count === 1 ? "item" : "items"}`;
}

export function Finished({ session }: Props) {
  const { done, skipped, open } = session.trail.counts();
  const ending = ENDINGS[session.trail.form?.stage ?? ""] ?? RATING;
  const { served } = session.host;
  const unsaved = session.link.pending.length;
  if (!session.trail.deck || open > 0) {
    return <div class="rt-finished rt-empty">Waiting for Python to send the next item…</div>;
  }
  if (done + skipped === 0) {
    return (
      <div class="rt-finished">
        <h2>Nothing to do yet</h2>
        <p>
          {ending.nothing} {served ? "Reload this page" : "Run this cell again"} later.
        </p>
      </div>
    );
  }
  return (
    <div class="rt-finished">
      <div class="rt-seal" aria-hidden="true">
        {unsaved ? "…" : "✓"}
      </div>
      <h2>{unsaved ? "Almost there" : "All done. Thank you."}</h2>
      <p>
        You {ending.verb} {items(done)}
        {skipped ? ` and skipped ${skipped}` : ""}.{" "}
        {unsaved ? (
          `Keep this tab open: ${items(unsaved)} not yet saved.`
        ) : (
          <>
            It is all saved in <code>{session.host.folder}</code>
            {served ? ", so you can close this tab." : "."}
          </>
        )}
      </p>
      {skipped > 0 && (
        <Button session={session} hotkey="S" run={() => session.reviewSkipped()}>
          Look at what you skipped
        </Button>
      )}
      <SurveyButton />
      {!served && <Next session={session} />}
    </div>
  );
}

function Next({ session }: Props) {
  const ending = ENDINGS[session.trail.form?.stage ?? ""] ?? RATING;
  return (
    <>
      <p class="rt-empty">
        On Binder, Colab or your own copy? Keep this file, and send it to the lead.{" "}
        <Button session={session} hotkey="D" run={() => session.download()}>
          Download your work
        </Button>
      </p>
      <div class="rt-next">
        <p>{ending.next}</p>
        <dl>
          {Object.entries(ending.calls).flatMap(([call, gives]) => [
            <dt key={call}>
              <code>{call}</code>
            </dt>,
            <dd key={gives}>{gives}</dd>,
          ])}
        </dl>
      </div>
    </>
  );
}
