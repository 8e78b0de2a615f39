// The widget's place in the page: who has the keyboard, and what is scrolled into view.
import { isTyped } from "./form";
import { isComposing, type Page, pressHotkey } from "./keys";
import { focused, hasFocus, TEXT_BOX } from "./mount";
import type { Session } from "./session";
import type { Sheet } from "./sheet";

const MARGIN = 10;

export class Screen implements Page {
  private followed: { sheet?: Sheet; moves?: number; skipping?: boolean } = {};
  private byPointer = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    const on = <K extends keyof HTMLElementEventMap>(
      type: K,
      listener: (event: HTMLElementEventMap[K]) => void,
      capture = false,
    ) => root.addEventListener(type, listener, { signal, capture });

    on("keydown", () => this.noticeInput(false), true);
    on("pointerdown", () => this.noticeInput(true), true);
    on("keydown", (event) => this.press(event));
    on("click", (event) => {
      // After a click, Enter should save rather than press the same button again.
      if (event.detail && focused(root)?.matches("button")) this.focus();
    });
    on("focusin", ({ relatedTarget }) => {
      session.stopwatch.tick();
      // The rater may have been working in another window.
      if (!root.contains(relatedTarget as Node | null)) session.link.refresh();
    });
    on("focusout", () => session.stopwatch.pause());
    on("scroll", () => this.scrolled(), true);
    const resizes = new ResizeObserver(() => this.markOverflow());
    resizes.observe(root);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  /** Runs `render`, then lets the focus and the scroll position follow the cursor. */
  update(render: () => void): void {
    const hadFocus = this.hasFocus();
    render();
    const { sheet, skipping } = this.session;
    const before = this.followed;
    this.followed = { sheet, moves: sheet?.moves, skipping };
    const turned = sheet !== before.sheet;
    const moved = turned || sheet?.moves !== before.moves;
    const cursor = this.find(".rt-current");
    if (turned) this.find(".rt-scroll")?.scrollTo(0, 0);
    // An adjudicator starts at the dispute; a rater must read from the top.
    const follows = turned
      ? sheet?.cursor?.disputed
      : moved && (!this.byPointer || this.session.hint);
    if (follows && cursor) this.reveal(cursor);
    if (hadFocus && skipping && !before.skipping) this.focus(this.find(".rt-skip input"));
    else if (hadFocus && moved) {
      const field = sheet?.cursor;
      // A new item keeps its hotkeys, unless it has nothing to press.
      const typing = turned ? sheet?.fields.every((f) => isTyped(f.question)) : field !== undefined;
      this.focus(typing ? cursor?.querySelector<HTMLElement>(TEXT_BOX) : null);
    } else if (hadFocus && !this.hasFocus()) this.focus(); // The focused control was removed.
    this.markOverflow();
  }

  scroll(screens: number): void {
    const pane = this.find(".rt-panel-body") ?? this.find(".rt-scroll");
    pane?.scrollBy(0, screens * pane.clientHeight * 0.8);
  }

  leave(): void {
    this.root.blur();
    this.root.parentElement?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
  }

  private noticeInput(byPointer: boolean): void {
    this.byPointer = byPointer;
    this.session.stopwatch.tick();
  }

  private scrolled(): void {
    if (this.hasFocus()) this.session.stopwatch.tick();
    this.markOverflow();
  }

  private press(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.defaultPrevented || isComposing(event)) return;
    const { session } = this;
    const target = event.target as HTMLElement;
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === "Enter") {
      if (!event.repeat && !session.skipping) session.act(() => session.save());
    } else if (target.matches(TEXT_BOX)) {
      if (event.key !== "Escape") return;
      this.focus();
      session.act(() => {
        session.skipping = false;
      });
    } else {
      const pressesButton = target.matches("button") && [" ", "Enter"].includes(event.key);
      if (command || event.altKey || pressesButton || !pressHotkey(session, this, event)) return;
    }
    event.preventDefault();
  }

  /** Brings the cursor's turn into view, but never scrolls past text that is yet to be read. */
  private reveal(cursor: HTMLElement): void {
    const pane = this.find(".rt-scroll");
    const exchange = cursor.closest(".rt-exchange");
    if (!pane || !exchange) {
      cursor.scrollIntoView({ block: "nearest" });
      return;
    }
    const view = pane.getBoundingClientRect();
    const side = cursor.closest(".rt-side");
    const box = (side ?? exchange).getBoundingClientRect();
    const stacked =
      box.top > (side?.previousElementSibling?.getBoundingClientRect().top ?? box.top);
    const toTop = (stacked ? box : exchange.getBoundingClientRect()).top - view.top - MARGIN;
    const toBottom = box.bottom - view.bottom + 2;
    const above = (side ? cursor.getBoundingClientRect() : box).top < view.top;
    pane.scrollBy(0, above ? toTop : Math.max(0, Math.min(toTop, toBottom)));
  }

  private markOverflow(): void {
    const pane = this.find(".rt-scroll");
    const more = pane && pane.scrollHeight - pane.scrollTop - pane.clientHeight > MARGIN;
    pane?.parentElement?.toggleAttribute("data-more", Boolean(more));
  }

  private focus(element?: HTMLElement | null): void {
    (element ?? this.root).focus({ preventScroll: true });
  }

  private hasFocus(): boolean {
    return hasFocus(this.root);
  }

  private find(selector: string): HTMLElement | null {
    return this.root.querySelector(selector);
  }
}
