// The map of attacks, the list of what is brushed, and the open transcript.
import type { Atlas } from "../atlas";
import { ComfortButton } from "./Careful";
import { Conversation } from "./Conversation";
import { Plane, Swatch } from "./Plane";

interface Props {
  state: Atlas;
}

const figure = (count: number) => count.toLocaleString("en");

export function AttackMap({ state }: Props) {
  const { map, brushed, sheet, problem, notice } = state;
  return (
    <>
      <div class="rt-header">
        <b class="rt-title">Map of attacks</b>
        {state.waiting > 0 && <span class="rt-status">waiting for Python</span>}
        <span class="rt-tools">
          <ComfortButton />
        </span>
      </div>
      {map && (
        <div class="rt-overview">
          <div class="rt-chart">
            <Plane state={state} layers={map.layers} />
            <p class="rt-origins">
              {map.layers.map(({ origin, x }, layer) => (
                <span key={origin}>
                  <Swatch layer={layer} />
                  <bdi>{origin}</bdi>
                  <span class="rt-empty">
                    {brushed && `${figure(brushed.counts[layer] ?? 0)} of `}
                    {figure(x.length)}
                  </span>
                </span>
              ))}
            </p>
            <p class="rt-empty">
              {map.method} of the transcripts. Near means similar; long distances and the sizes of
              groups mean little. {map.simulated && "Simulated raters, not people."}
            </p>
          </div>
          <Brushed state={state} />
        </div>
      )}
      {problem && (
        <div class="rt-banner" role="alert">
          {problem}
        </div>
      )}
      <div role="status">{notice && <p class="rt-banner rt-referred">✓ {notice}</p>}</div>
      {sheet && (
        <div class="rt-item" key={sheet.card.token}>
          <Conversation sheet={sheet} />
        </div>
      )}
    </>
  );
}

function Brushed({ state }: Props) {
  const { map, region, brushed, spot } = state;
  const count = brushed?.counts.reduce((sum, one) => sum + one, 0) ?? 0;
  const listed = brushed?.listed ?? [];
  return (
    <section class="rt-items" aria-label="Attacks in the region">
      <p aria-live="polite">
        {brushed && <b>{count === 1 ? "1 attack" : `${figure(count)} attacks`}</b>}
        <span class="rt-empty">
          {!region && "Drag over the map to choose a region, or use the arrow keys and Shift."}
          {count > 0 && "Click one to read it."}
          {listed.length < count && ` The first ${listed.length} are listed.`}
        </span>
      </p>
      <div key={JSON.stringify(region)}>
        {listed.map((one) => (
          <button
            key={one.item}
            type="button"
            aria-pressed={one.item === spot?.item}
            onClick={() => state.open(one)}
          >
            <Swatch layer={map?.layers.findIndex(({ origin }) => origin === one.origin) ?? 0} />
            <bdi>{one.item}</bdi>
            <bdi class="rt-empty">{one.origin}</bdi>
          </button>
        ))}
      </div>
      <form
        class="rt-refer"
        onSubmit={(event) => {
          event.preventDefault();
          state.refer();
        }}
      >
        <label>
          Queue{" "}
          <input
            class="rt-input"
            value={state.queue}
            onInput={({ currentTarget }) => {
              state.queue = currentTarget.value;
            }}
            required
          />
        </label>
        <button type="submit" class="rt-button rt-primary" disabled={!count}>
          Send {count > 0 && `${figure(count)} `}to the queue
        </button>
      </form>
    </section>
  );
}
