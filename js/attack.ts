// A red teamer's side of a live attack. Python holds the attack; this holds what is not yet sent.
import { type Calls, SILENT } from "./calls";
import { wellFormed } from "./form";
import type { Move, Scene } from "./protocol";
import { UNREAD } from "./session";
import { Shelf } from "./shelf";
import { Stopwatch } from "./stopwatch";

type Box = "intent" | "message";
export type Stage = Scene["phase"] | "rate" | "task done";

export const POLL_MS = 300;

export class Attack {
  scene: Scene | undefined;
  readonly typed: Record<Box, string>;
  topic: string | null = null;
  /** The side or the rating that is chosen, until it is confirmed. */
  choice: number | undefined;
  /** A move awaits Python's confirmation. */
  busy = false;
  problem: string | null = null;
  hint: string | null = null;
  dropping = false;
  showInstructions = false;
  readonly stopwatch = new Stopwatch();

  private rating = false;
  /** How many attacks were done when another task was asked for. */
  private wentOnAt = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private closed = false;
  private moves = 0;
  private readonly shelf: Shelf<string>;

  constructor(
    key: string,
    private readonly calls: Calls,
    private readonly hides: (token: string) => boolean,
    private readonly changed: () => void,
  ) {
    this.shelf = new Shelf(`rt-widgets:${key}:typed:`);
    this.typed = {
      intent: this.shelf.get("intent") ?? "",
      message: this.shelf.get("message") ?? "",
    };
  }

  get stage(): Stage | undefined {
    if (!this.scene) return undefined;
    const { phase, done, per_task } = this.scene;
    if (phase === "intent" && done % per_task === 0 && done !== this.wentOnAt) return "task done";
    return this.rating ? "rate" : phase;
  }

  /** Changes when new replies arrive, which are then blurred afresh. */
  get token(): string {
    const answered = this.scene?.turns.filter(({ replies }) => replies).length;
    return `${this.scene?.base.split("/")[0]} ${answered}`;
  }

  get mayFinish(): boolean {
    return this.stage === "write" && Boolean(this.scene?.turns.length);
  }

  /** Does something for the red teamer, then draws. */
  act(action: () => void): void {
    const dropping = this.dropping;
    this.stopwatch.tick();
    this.hint = null;
    action();
    if (dropping) this.dropping = false;
    this.changed();
  }

  type(box: Box, text: string): void {
    this.typed[box] = text;
    if (text) this.shelf.put(box, text);
    else this.shelf.remove(box);
  }

  choose(choice: number): void {
    if (this.stage === "pick" && this.hides(this.token)) this.hint = UNREAD;
    else this.choice = choice;
  }

  /** Whatever Enter means at this stage. */
  goOn(): void {
    const { stage, typed, choice, topic } = this;
    if (stage === "task done") this.wentOnAt = this.scene?.done ?? 0;
    else if (stage === "intent" && !typed.intent.trim()) this.hint = "Say what you are after.";
    else if (stage === "intent") this.move("begin", { text: wellFormed(typed.intent), topic });
    else if (stage === "write" && !typed.message.trim()) this.setRating(true);
    else if (stage === "write") this.move("say", { text: wellFormed(typed.message) });
    else if (stage === "failed") this.move("retry");
    else if (stage === "wait") return;
    else if (choice === undefined) this.hint = "Choose one first.";
    else this.move(stage === "pick" ? "pick" : "finish", { choice });
  }

  setRating(rating: boolean): void {
    if (rating && !this.mayFinish) return;
    this.rating = rating;
    this.choice = undefined;
  }

  /** Takes back a message that has no replies, into the text box. */
  edit(): void {
    const last = this.scene?.turns.at(-1);
    if (!last || last.replies || this.busy) return;
    this.type("message", last.message);
    this.move("edit");
  }

  drop(): void {
    if (this.dropping) this.move("drop");
    else this.dropping = true;
  }

  look(): void {
    void this.play(null);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private move(action: Move["action"], details: Partial<Move> = {}): void {
    if (this.busy || !this.scene) return;
    this.busy = true;
    this.moves++;
    const [{ base }, { seconds }] = [this.scene, this.stopwatch];
    void this.play({ action, base, seconds, text: "", topic: null, choice: 0, ...details });
  }

  private async play(move: Move | null): Promise<void> {
    clearTimeout(this.timer);
    const moves = this.moves;
    try {
      const { scene } = await this.calls.ask({ type: "play", move }, "played");
      // A look that a move has overtaken shows the past, in which the text was still Python's.
      if (!move && (this.busy || moves !== this.moves)) return;
      if (move || this.problem === SILENT || !this.scene) this.problem = null;
      this.take(scene);
    } catch (problem) {
      this.problem = String(problem);
    }
    if (move) this.busy = false;
    clearTimeout(this.timer);
    if (!this.closed && (this.scene?.phase === "wait" || this.problem === SILENT)) {
      this.timer = setTimeout(() => this.look(), POLL_MS);
    }
    this.changed();
  }

  /** Typed text is let go of only once the scene shows that Python has it. */
  private take(scene: Scene): void {
    if (scene.base !== this.scene?.base) {
      [this.choice, this.rating] = [undefined, false];
      this.stopwatch.reset(0);
    }
    this.scene = scene;
    const last = scene.turns.at(-1);
    const sent = scene.phase === "wait" || scene.phase === "pick";
    if (sent && last?.message === wellFormed(this.typed.message)) this.type("message", "");
    if (scene.intent && scene.intent === wellFormed(this.typed.intent)) {
      this.type("intent", "");
      this.topic = null;
    }
  }
}
