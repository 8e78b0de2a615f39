// What went wrong, what it means for the rater's work, and what to do.
import type { ComponentChildren } from "preact";
import { Button, type Props } from "./Button";

function Banner({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="rt-banner" role="alert">
      <span>{text}</span>
      {children}
    </div>
  );
}

export function Banners({ session }: Props) {
  const { link, notice, trail } = session;
  const failed = link.pending.find(({ failure }) => failure);
  const problem = failed?.failure?.message ?? link.trouble;
  const kept = link.pending.every((one) => one.kept)
    ? "Unsaved answers are kept in this browser and sent when it is back."
    : "This browser cannot keep unsaved answers, so do not close or reload this tab.";
  const again = session.host.served ? "reload this page" : "run this cell again";
  const retry = (
    <Button session={session} run={() => link.retry()}>
      Retry
    </Button>
  );
  return (
    <>
      {link.silent && (
        <Banner
          text={`Python is busy, out of reach or has stopped; if it has stopped, ${again}. ${kept}`}
        >
          {retry}
        </Banner>
      )}
      {!link.silent && problem && (
        <Banner text={failed ? `Not saved. ${problem}` : problem}>
          {failed?.failure?.refused ? (
            <Button session={session} run={() => link.discard(failed.entry.id)}>
              Discard
            </Button>
          ) : (
            retry
          )}
        </Banner>
      )}
      {trail.deck?.warnings.slice(0, 1).map((text) => (
        <Banner key={text} text={text} />
      ))}
      {session.sheet?.card.notice && session.sheet.card.notice !== notice && (
        <Banner text={session.sheet.card.notice} />
      )}
      {notice && (
        <Banner text={notice}>
          <Button
            session={session}
            run={() => {
              session.notice = null;
            }}
          >
            OK
          </Button>
        </Banner>
      )}
    </>
  );
}
