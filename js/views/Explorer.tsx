// A chart, the items behind the selected mark, and the open item with everyone's answers.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Exploration } from "../exploration";
import { WHOLE } from "../form";
import { Remarks } from "./Answers";
import { ComfortButton } from "./Careful";
import { Controls, Conversation } from "./Conversation";

interface Props {
  state: Exploration;
}

export function Explorer({ state }: Props) {
  const { chart, sheet, problem } = state;
  return (
    <>
      <div class="rt-header">
        <span class="rt-tools rt-tabs">
          {chart?.tabs.map((tab) => (
            <button
              key={tab}
              type="button"
              class="rt-button"
              aria-pressed={tab === chart.tab}
              onClick={() => state.draw(tab)}
            >
              {tab}
            </button>
          ))}
        </span>
        <span class="rt-status">{state.waiting > 0 && "waiting for Python"}</span>
        <span class="rt-tools">
          <ComfortButton />
        </span>
      </div>
      {(problem || sheet?.card.notice) && (
        <div class="rt-banner" role="alert">
          {problem ?? sheet?.card.notice}
        </div>
      )}
      <div class="rt-overview">
        <Chart state={state} />
        <Items state={state} />
      </div>
      {sheet ? (
        <div class="rt-item" key={sheet.card.token}>
          <Conversation sheet={sheet} />
          <Remarks sheet={sheet} part={WHOLE} />
          <Controls sheet={sheet} part={WHOLE} />
        </div>
      ) : (
        <p class="rt-prompt">
          Click a mark to list its items, and an item to read it with everyone’s answers. Once an
          item is opened, raters’ changes to it no longer count towards agreement.
        </p>
      )}
    </>
  );
}

function Chart({ state }: Props) {
  const { chart, mark } = state;
  const canvas = useRef<HTMLDivElement>(null);
  // Vega has escaped all text in the SVG. Its marks are known by their labels.
  useLayoutEffect(() => {
    canvas.current?.querySelector("svg")?.setAttribute("role", "group");
    for (const node of canvas.current?.querySelectorAll("[role=graphics-symbol]") ?? []) {
      if (!chart?.marks.includes(node.ariaLabel ?? "")) continue;
      node.removeAttribute("aria-roledescription");
      node.setAttribute("role", "button");
      node.setAttribute("tabindex", "0");
      const title = document.createElementNS("http://www.w3.org/2000/svg", "title");
      node.appendChild(title).textContent = node.ariaLabel;
      node.addEventListener("click", () => state.select(node.ariaLabel));
      node.addEventListener("keydown", (event) => {
        if (!["Enter", " "].includes((event as KeyboardEvent).key)) return;
        event.preventDefault();
        state.select(node.ariaLabel);
      });
    }
  }, [chart]);
  useLayoutEffect(() => {
    for (const node of canvas.current?.querySelectorAll("[role=button]") ?? []) {
      node.ariaPressed = String(node.ariaLabel === mark);
    }
  }, [chart, mark]);
  return (
    <div class="rt-chart">
      {chart?.svg ? (
        <div ref={canvas} dangerouslySetInnerHTML={{ __html: chart.svg }} />
      ) : (
        chart && <p class="rt-prompt">No item has two ratings here.</p>
      )}
      <p class="rt-empty">{chart?.svg && chart.caption}</p>
    </div>
  );
}

function Items({ state }: Props) {
  const { selected, item } = state;
  if (!selected) return <div class="rt-items" />;
  const { about, items, differing, listed } = selected;
  return (
    <section class="rt-items" aria-label="Items">
      <p aria-live="polite">
        <b dir="auto">{about}</b>
        <span class="rt-empty">
          {items.toLocaleString("en")} {items === 1 ? "item" : "items"},{" "}
          {differing.toLocaleString("en")} with disagreement
          {listed.length < items && `; the worst ${listed.length}`}
        </span>
      </p>
      <div key={about}>
        {listed.map((row) => (
          <button
            key={row.item}
            type="button"
            aria-pressed={row.item === item}
            onClick={() => state.open(row.item)}
          >
            <bdi>{row.item}</bdi>
            <span class="rt-empty">{row.part}</span>
            <bdi class={row.differs ? "rt-needed" : "rt-empty"}>{row.answers}</bdi>
          </button>
        ))}
      </div>
    </section>
  );
}
