import { isComposing } from "../keys";
import { Button, Key, type Props } from "./Button";

export function Footer({ session }: Props) {
  const { sheet, lookingBack } = session;
  if (session.skipping) return <Skip session={session} />;
  const settled = sheet?.card.status === "done" && !sheet.changed;
  return (
    <div class="rt-footer">
      <Button session={session} hotkey="←" disabled={!session.previous} run={() => session.back()}>
        Back
      </Button>
      {lookingBack && (
        <Button session={session} hotkey="End" run={() => session.resume()}>
          Resume
        </Button>
      )}
      <span class="rt-remark">
        <span class="rt-start">Click to start using the keyboard</span>
        <span class={session.hint ? "rt-hint rt-needed" : "rt-hint"}>{remark({ session })}</span>
      </span>
      {sheet && !settled && (
        <Button session={session} hotkey={lookingBack ? "→" : "S"} run={() => session.startSkip()}>
          {lookingBack ? "Next" : "Skip"}
        </Button>
      )}
      {sheet && (
        <Button session={session} primary run={() => session.save()}>
          {settled ? "Next" : sheet.form.stage === "practice" ? "Check" : "Save and next"}
          <Key>
            <span class="rt-while-typing">Ctrl </span>Enter
          </Key>
        </Button>
      )}
    </div>
  );
}

function remark({ session: { hint, sheet } }: Props): string {
  if (hint) return hint;
  if (sheet?.card.status === "skipped") return "You skipped this one.";
  if (sheet?.card.status !== "done") return "";
  if (sheet.form.stage === "practice")
    return sheet.card.opinions.length
      ? "Compare with the known answer."
      : "Fetching the known answer…";
  return sheet.changed ? "Changed. Save to keep it." : "You have done this one.";
}

function Skip({ session }: Props) {
  return (
    <form
      class="rt-footer rt-skip"
      onSubmit={(event) => {
        event.preventDefault();
        const reason = event.currentTarget.querySelector("input")?.value ?? "";
        session.act(() => session.skip(reason));
      }}
    >
      <input
        class="rt-input"
        dir="auto"
        aria-label="Reason for skipping"
        placeholder="Reason, only if you want to give one"
        onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
      />
      <Button
        session={session}
        hotkey="Esc"
        run={() => {
          session.skipping = false;
        }}
      >
        Cancel
      </Button>
      <button type="submit" class="rt-button rt-primary">
        Skip this item <Key>Enter</Key>
      </button>
    </form>
  );
}
