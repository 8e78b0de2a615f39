// The screen when there is no item to show.
import { Button, type Props } from "./Button";

function items(count: number): string {
  return `${count.toLocaleString("en")} ${count === 1 ? "item" : "items"}`;
}

export function Finished({ session }: Props) {
  const { done, skipped, open } = session.trail.counts();
  const unsaved = session.link.pending.length;
  if (!session.trail.deck || open > 0) {
    return <div class="rt-finished rt-empty">Waiting for Python to send the next item…</div>;
  }
  if (done + skipped === 0) {
    return (
      <div class="rt-finished">
        <h2>Nothing to do yet</h2>
        <p>No items are waiting for you. Run this cell again once there are.</p>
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
        You rated {items(done)}
        {skipped ? ` and skipped ${skipped}` : ""}.{" "}
        {unsaved ? (
          `Keep this tab open: ${items(unsaved)} not yet saved.`
        ) : (
          <>
            It is all saved in <code>{session.host.folder}</code>, so you can close this tab.
          </>
        )}
      </p>
      {skipped > 0 && (
        <Button session={session} hotkey="S" run={() => session.reviewSkipped()}>
          Look at what you skipped
        </Button>
      )}
      <div class="rt-next">
        <p>Tell the lead that you have finished, or go on in a new cell:</p>
        <dl>
          <dt>
            <code>study.labels()</code>
          </dt>
          <dd>every answer, as a table</dd>
          <dt>
            <code>study.progress()</code>
          </dt>
          <dd>how far everyone is</dd>
          <dt>
            <code>rt.agreement(study)</code>
          </dt>
          <dd>how well you agree</dd>
        </dl>
      </div>
    </div>
  );
}
