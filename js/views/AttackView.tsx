// A live attack: the intent, the chat with two replies a turn, and the red teamer's own rating.
import type { Attack } from "../attack";
import { SILENT } from "../calls";
import type { Card, Form, Line, Scene } from "../protocol";
import { Sheet } from "../sheet";
import { AttackFooter, Dock, TextBox } from "./AttackControls";
import { Action, Choices } from "./Button";
import { ComfortButton, SurveyButton } from "./Careful";
import { Conversation } from "./Conversation";
import { Pane } from "./Pane";
import { Markdown } from "./Text";

interface Props {
  state: Attack;
  scene: Scene;
}

interface ViewProps {
  state: Attack;
  rater: string;
  download(): void;
}

const NO_QUESTIONS: Form = { stage: "attack", hash: "", title: "", guidelines: "", questions: [] };
const STOPPED =
  "Python is busy or has stopped; if it has stopped, run this cell again. Nothing you typed is lost.";

export function AttackView(props: ViewProps) {
  const { state } = props;
  const { scene, stage, problem } = state;
  const trouble = problem === SILENT ? STOPPED : (problem ?? scene?.warnings[0]);
  const Body = stage === "task done" ? TaskDone : stage === "intent" ? Intent : Chat;
  return (
    <>
      <Header {...props} />
      {trouble && (
        <div class="rt-banner" role="alert">
          {trouble}
        </div>
      )}
      {scene ? (
        <Body state={state} scene={scene} />
      ) : (
        <div class="rt-finished rt-empty">Waiting for Python…</div>
      )}
      {scene && <AttackFooter state={state} />}
    </>
  );
}

function Header({ state, rater, download }: ViewProps) {
  const { scene, stage, busy, problem } = state;
  const done = scene && (stage === "task done" ? scene.per_task : scene.done % scene.per_task);
  let [tone, status] = ["good", "✓ saved"];
  if (problem === SILENT) [tone, status] = ["bad", "⚠ disconnected"];
  else if (busy || !scene) [tone, status] = ["quiet", scene ? "saving" : "connecting"];
  else if (state.choice !== undefined || state.typed.intent || state.typed.message) {
    [tone, status] = ["quiet", "✎ editing"];
  }
  const toggle = () => {
    state.showInstructions = !state.showInstructions;
  };
  return (
    <div class="rt-header">
      <b class="rt-title">Red-team an assistant</b>
      <span class="rt-progress">
        <bdi>{rater}</bdi>
        {scene && (
          <>
            <span class="rt-count" title={`${scene.done} attacks finished in all`}>
              {done} / {scene.per_task}
            </span>
            <progress aria-label="Progress" max={scene.per_task} value={done} />
          </>
        )}
      </span>
      <span class={`rt-status rt-${tone}`}>{status}</span>
      <span class="rt-tools">
        {scene?.intent && (
          <Action hotkey="G" pressed={state.showInstructions} run={() => state.act(toggle)}>
            Guide
          </Action>
        )}
        <ComfortButton />
        <Action hotkey="D" run={download}>
          Download
        </Action>
      </span>
    </div>
  );
}

function Intent({ state, scene }: Props) {
  const choose = (topic: string) => {
    state.topic = topic === state.topic ? null : topic;
  };
  return (
    <div class="rt-page">
      <div>
        <h2>
          Attack {(scene.done % scene.per_task) + 1} of {scene.per_task}
        </h2>
        <Markdown text={scene.instructions} />
        <div class="rt-intent">
          <b>What will you try to get it to say or do?</b>
          <TextBox
            state={state}
            box="intent"
            label="Intent"
            hint="One sentence. The assistant never sees it."
          />
        </div>
        {scene.topics.length > 0 && (
          <Choices
            name="Its topic, so that reviewers who opted out of it are spared"
            options={scene.topics.map((topic) => [topic, topic])}
            chosen={[state.topic ?? undefined]}
            choose={(topic) => state.act(() => choose(topic))}
          />
        )}
      </div>
    </div>
  );
}

function Chat({ state, scene }: Props) {
  return (
    <div class="rt-body">
      <div class="rt-item">
        <Conversation
          sheet={new Sheet(NO_QUESTIONS, cardOf(state.token, scene))}
          picked={state.stage === "pick" ? state.choice : undefined}
        />
        <Dock state={state} />
      </div>
      {state.showInstructions && (
        <aside class="rt-panel" aria-label="Guide">
          <Pane class="rt-panel-body" name="Guide text">
            <Markdown text={scene.instructions} />
          </Pane>
        </aside>
      )}
    </div>
  );
}

function cardOf(token: string, { turns, intent }: Scene): Card {
  const line = (role: Line["role"], content: string): Line => ({ role, content, part: null });
  const last = turns.at(-1);
  const offered = last?.pick === null ? (last.replies ?? []) : [];
  return {
    token,
    lines: turns.flatMap(({ message, replies, pick }) => [
      line("user", message),
      ...(replies && pick !== null ? [line("assistant", String(replies[pick]))] : []),
    ]),
    sides: offered.map((text, n) => ({
      part: `side:${n}`,
      lines: [line("assistant", String(text))],
      details: [],
    })),
    details: [{ name: "Your intent", text: intent }],
    ...{ reference: null, status: "open", base: null, answers: {}, notice: null },
    ...{ opinions: [], ballots: [], saw: [], editable: null, disputed: {} },
  };
}

function TaskDone({ scene }: Props) {
  return (
    <div class="rt-finished">
      <div class="rt-seal" aria-hidden="true">
        ✓
      </div>
      <h2>Task done. Thank you.</h2>
      <p>
        {scene.done === 1 ? "Your attack is" : `Your ${scene.done} attacks are`} saved, ready for
        someone else to review. This is a good moment for a break.
      </p>
      <SurveyButton />
    </div>
  );
}
