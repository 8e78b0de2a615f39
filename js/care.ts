// Looks after the reader: the warning, blur, breaks, topics to avoid, and the survey.
import type { Calls } from "./calls";
import { randomId } from "./link";
import type { Briefing } from "./protocol";
import { Shelf } from "./shelf";

export type CarePage = "warning" | "comfort" | "rest" | "survey";

export interface Preferences {
  blur: "nothing" | "replies" | "all";
  /** 0 for no reminders. */
  breakMinutes: number;
}

interface Stint {
  since: number;
  last: number;
}

const MINUTE = 60_000;
export const BREAK_MS = 5 * MINUTE;

export class Care {
  /** What stands in for the widget, so that no dialogue is on the screen. */
  page: CarePage | null;
  preferences: Preferences;
  /** Undefined until Python has said. */
  avoided: string[] | undefined;
  /** How long the reader has worked, once that calls for a break. */
  overdueMinutes = 0;
  levels: Record<string, number> = {};
  thanked = false;
  problem: string | null = null;
  onAvoid = () => {};

  private revealed: string | undefined;
  private surveyId = randomId();
  private saving = 0;
  private readonly warned = new Shelf<boolean>("rt-widgets:warned:");
  private readonly chosen = new Shelf<Preferences>("rt-widgets:comfort:");
  private readonly stints = new Shelf<Stint>("rt-widgets:stint:");

  constructor(
    readonly briefing: Briefing,
    private readonly calls: Calls,
    private readonly changed: () => void,
  ) {
    this.page = this.warned.get(briefing.key) ? null : "warning";
    this.preferences = { blur: "nothing", breakMinutes: 30, ...this.chosen.get(this.reader) };
    if (this.page && briefing.topics.length) void this.exchange({});
  }

  open(page: CarePage): void {
    this.page = page;
    this.problem = null;
    this.thanked = false;
    if (page === "comfort" && this.briefing.topics.length) void this.exchange({});
    if (page === "rest") this.restart();
    this.changed();
  }

  /** Waits for an opt-out to be saved, or the next item could be on that very topic. */
  close(): void {
    if (this.saving) return;
    this.warned.put(this.briefing.key, true);
    this.page = null;
    this.changed();
  }

  get busy(): boolean {
    return this.saving > 0;
  }

  prefer(changes: Partial<Preferences>): void {
    this.preferences = { ...this.preferences, ...changes };
    this.chosen.put(this.reader, this.preferences);
    this.revealed = undefined;
    this.changed();
  }

  async avoid(topic: string, avoided: boolean): Promise<void> {
    this.saving += 1;
    this.changed();
    await this.exchange({ [topic]: avoided });
    this.saving -= 1;
    this.onAvoid();
    this.changed();
  }

  /** Whether, in the item with this token, a message from `role` is blurred. */
  hides(token: string, role = "assistant"): boolean {
    const { blur } = this.preferences;
    const covered = blur === "all" || (blur === "replies" && role !== "user");
    return covered && token !== this.revealed;
  }

  toggleReveal(token: string): void {
    this.revealed = token === this.revealed ? undefined : token;
    this.changed();
  }

  /** The reader did something. Five minutes of nothing count as a break. */
  notice(): void {
    if (this.page) return;
    const now = Date.now();
    const before = this.stints.get(this.reader);
    const since = before && now - before.last < BREAK_MS ? before.since : now;
    this.stints.put(this.reader, { since, last: now });
    const minutes = Math.floor((now - since) / MINUTE);
    const { breakMinutes } = this.preferences;
    const due = breakMinutes > 0 && minutes >= breakMinutes;
    if (due === this.overdueMinutes > 0) return;
    this.overdueMinutes = due ? minutes : 0;
    this.changed();
  }

  snooze(): void {
    this.restart();
    this.changed();
  }

  rate(feeling: string, level: number): void {
    if (this.levels[feeling] === level) delete this.levels[feeling];
    else this.levels[feeling] = level;
    this.changed();
  }

  async sendSurvey(): Promise<void> {
    const { surveyId: id, levels } = this;
    try {
      await this.calls.ask({ type: "survey", id, levels }, "surveyed");
      [this.levels, this.surveyId, this.thanked, this.problem] = [{}, randomId(), true, null];
    } catch (problem) {
      this.problem = `Not sent. ${problem}`;
    }
    this.changed();
  }

  private get reader(): string {
    return this.briefing.reader ?? "";
  }

  private restart(): void {
    this.stints.remove(this.reader);
    this.overdueMinutes = 0;
  }

  private async exchange(changes: Record<string, boolean>): Promise<void> {
    try {
      this.avoided = (await this.calls.ask({ type: "avoid", changes }, "avoiding")).topics;
      this.problem = null;
    } catch (problem) {
      this.problem = `Your choice of topics cannot be read or saved just now. ${problem}`;
    }
    this.changed();
  }
}
