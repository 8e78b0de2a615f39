import type { ComponentChildren } from "preact";

/** Text that can overflow. It takes the focus, so that it can be scrolled without a pointer. */
export function Pane(props: { class: string; name: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WCAG 2.1.1 asks it of scrolling regions.
    <section class={`rt-pane ${props.class}`} aria-label={props.name} tabIndex={0}>
      {props.children}
    </section>
  );
}
