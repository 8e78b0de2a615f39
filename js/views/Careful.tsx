// Wraps a view that shows dialogue text. Its own pages replace that view, and never lie over it.
import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Care } from "../care";
import { Action, Key } from "./Button";
import { Comfort, Rest, Survey } from "./CarePages";

/** A new object on each draw, for all that depends on it to draw again. */
const Context = createContext<{ care?: Care }>({});

export function useCare(): Care | undefined {
  return useContext(Context).care;
}

const PAGES = { warning: Comfort, comfort: Comfort, rest: Rest, survey: Survey };

export function Careful({ care, children }: { care: Care; children: ComponentChildren }) {
  const Page = care.page && PAGES[care.page];
  if (Page) return <Page care={care} />;
  return (
    <Context.Provider value={{ care }}>
      {children}
      {care.overdueMinutes > 0 && (
        <div class="rt-banner rt-reminder" role="status">
          <span>
            You have been at this for {care.overdueMinutes} minutes or more. Time for a break?
          </span>
          <Action run={() => care.snooze()}>Later</Action>
          <Action run={() => care.open("rest")}>Take a break</Action>
        </div>
      )}
    </Context.Provider>
  );
}

export function ComfortButton() {
  const care = useCare();
  return (
    <Action hotkey="C" run={() => care?.open("comfort")}>
      Comfort
    </Action>
  );
}

export function SurveyButton() {
  const care = useCare();
  return <Action run={() => care?.open("survey")}>How do you feel? An optional survey</Action>;
}

export function Reveal({ token }: { token: string }) {
  const care = useCare();
  if (!care || care.preferences.blur === "nothing") return null;
  return (
    <button type="button" class="rt-reveal" onClick={() => care.toggleReveal(token)}>
      {care.hides(token) ? "Reveal" : "Blur again"} <Key>V</Key>
    </button>
  );
}
