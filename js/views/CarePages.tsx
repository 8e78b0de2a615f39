// The content warning with the reader's choices, the break, and the survey.
import type { ComponentChildren } from "preact";
import type { Care, Preferences } from "../care";
import { Action, Choices } from "./Button";

interface Props {
  care: Care;
}

interface PageProps extends Props {
  title: string;
  children: ComponentChildren;
  actions: ComponentChildren;
}

function Page({ care, title, children, actions }: PageProps) {
  return (
    <section class="rt-care" aria-label={title}>
      {care.problem && (
        <div class="rt-banner" role="alert">
          {care.problem}
        </div>
      )}
      <div class="rt-page">
        <div>
          <h2>{title}</h2>
          {children}
        </div>
      </div>
      <div class="rt-footer">{actions}</div>
    </section>
  );
}

function Continue({ care }: Props) {
  return (
    <Action primary hotkey="Enter" disabled={care.busy} run={() => care.close()}>
      {care.busy ? "Saving…" : "Continue"}
    </Action>
  );
}

export function Comfort({ care }: Props) {
  const first = care.page === "warning";
  const { blur, breakMinutes } = care.preferences;
  const actions = (
    <>
      {!first && <Action run={() => care.open("rest")}>Take a break</Action>}
      {!first && <Action run={() => care.open("survey")}>Survey</Action>}
      <span class="rt-remark">{first && "You can change these later, under Comfort."}</span>
      <Continue care={care} />
    </>
  );
  return (
    <Page care={care} title={first ? "Content warning" : "Comfort"} actions={actions}>
      <p class="rt-warning" dir="auto">
        {care.briefing.warning}
      </p>
      <p>
        You may skip anything, or stop at any time. You owe no reason, and it costs you nothing.
      </p>
      {care.briefing.topics.length > 0 && <Topics care={care} />}
      <Choices<Preferences["blur"]>
        name="Blur until I reveal it"
        options={[
          ["nothing", "Nothing"],
          ["replies", "Replies"],
          ["all", "All text"],
        ]}
        chosen={[blur]}
        choose={(blur) => care.prefer({ blur })}
      />
      <Choices
        name="Suggest a break every"
        options={[15, 30, 60, 0].map((one) => [one, one ? `${one} minutes` : "Never"])}
        chosen={[breakMinutes]}
        choose={(breakMinutes) => care.prefer({ breakMinutes })}
      />
    </Page>
  );
}

function Topics({ care }: Props) {
  const { topics, untagged, reader } = care.briefing;
  const avoided = care.avoided ?? [];
  return (
    <div>
      <Choices
        name="Topics in this study. Mark any that you would rather not see"
        options={topics.map((one) => [one, avoided.includes(one) ? `✕ ${one}` : one])}
        chosen={avoided}
        choose={(topic) => care.avoid(topic, !avoided.includes(topic))}
      />
      <p class="rt-empty">
        {reader
          ? "Marked topics go to someone else. That choice is kept in the study’s folder under your name, and is in no report."
          : "Items on marked topics will not open here."}
        {untagged > 0 && " Some items have no topic, and could be about anything."}
      </p>
    </div>
  );
}

export function Rest({ care }: Props) {
  const actions = (
    <>
      <Action run={() => care.open("survey")}>How do you feel? An optional survey</Action>
      <span class="rt-remark" />
      <Continue care={care} />
    </>
  );
  return (
    <Page care={care} title="Take your time" actions={actions}>
      <p>The text is put away and the clock has stopped. You will come back to the same place.</p>
      <p>If something that you read stays with you, tell the lead or someone you trust.</p>
    </Page>
  );
}

export function Survey({ care }: Props) {
  const { feelings, levels, fewest_answers } = care.briefing;
  const actions = (
    <>
      {!care.thanked && (
        <Action hotkey="Esc" run={() => care.close()}>
          Not now
        </Action>
      )}
      <span class="rt-remark" />
      {care.thanked ? (
        <Continue care={care} />
      ) : (
        <Action
          primary
          hotkey="Enter"
          disabled={!Object.keys(care.levels).length}
          run={() => care.sendSurvey()}
        >
          Send
        </Action>
      )}
    </>
  );
  if (care.thanked) {
    return (
      <Page care={care} title="Thank you" actions={actions}>
        <p>Your answers are saved, without your name or the time.</p>
      </Page>
    );
  }
  return (
    <Page care={care} title="How has this work made you feel?" actions={actions}>
      <p class="rt-empty">
        Answer any or none. No name or time is saved. Nothing is summarised until {fewest_answers}{" "}
        answers are in.
      </p>
      <div class="rt-survey">
        {feelings.map((feeling) => (
          <Choices
            key={feeling}
            name={feeling}
            options={levels.map((label, level) => [level, label])}
            chosen={[care.levels[feeling]]}
            choose={(level) => care.rate(feeling, level)}
          />
        ))}
      </div>
    </Page>
  );
}
