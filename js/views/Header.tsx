// Who, how far, and whether it is all on disk.
import { Button, type Props } from "./Button";
import { ComfortButton } from "./Careful";

const STAGES: Record<string, string> = { practice: "Practice · ", adjudicate: "Adjudication · " };

export function Header({ session }: Props) {
  const { done, skipped, open } = session.trail.counts();
  const total = done + skipped + open;
  return (
    <div class="rt-header">
      <b class="rt-title" dir="auto">
        {STAGES[session.trail.form?.stage ?? ""]}
        {session.trail.form?.title}
      </b>
      <span class="rt-progress">
        <bdi>{session.host.rater}</bdi>
        {session.trail.deck && (
          <>
            <span class="rt-count" title={`${done} done, ${skipped} skipped, ${open} to go`}>
              {(done + skipped).toLocaleString("en")} / {total.toLocaleString("en")}
            </span>
            <progress aria-label="Progress" max={total || 1} value={done + skipped} />
          </>
        )}
      </span>
      <Status session={session} />
      <span class="rt-tools">
        <Button
          session={session}
          hotkey="M"
          pressed={session.markdown}
          run={() => {
            session.markdown = !session.markdown;
          }}
        >
          Markdown
        </Button>
        <Button
          session={session}
          hotkey="G"
          pressed={session.panel === "guide"}
          run={() => session.toggle("guide")}
        >
          Guide
        </Button>
        <ComfortButton />
        {!session.host.served && (
          <Button session={session} hotkey="D" run={() => session.download()}>
            Download
          </Button>
        )}
        <Button
          session={session}
          hotkey="?"
          pressed={session.panel === "keys"}
          run={() => session.toggle("keys")}
        >
          Keys
        </Button>
      </span>
    </div>
  );
}

function Status({ session: { link, trail, sheet } }: Props) {
  const unsaved = link.pending.length ? [`${link.pending.length} unsaved`] : [];
  let [tone, text] = ["good", "✓ saved"];
  if (link.silent) [tone, text] = ["bad", `⚠ ${[...unsaved, "disconnected"].join(", ")}`];
  else if (link.pending.some(({ failure }) => failure)) [tone, text] = ["bad", `⚠ ${unsaved}`];
  else if (unsaved.length) [tone, text] = ["quiet", `${unsaved}`];
  else if (!trail.deck) [tone, text] = ["quiet", "connecting"];
  else if (sheet?.changed) [tone, text] = ["quiet", "✎ editing"];
  return <span class={`rt-status rt-${tone}`}>{text}</span>;
}
