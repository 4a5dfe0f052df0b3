// Shows a printed page in a frame where no script can run.

import type { RefObject } from "preact";
import type { Block } from "../../engine/problem";

/** As in `bridge/pages.py`. */
export interface Printed {
  html: string;
  bare: string;
  css: string;
  warnings: Block[];
}

/** The frame has this page's policy, which allows styles only through the object model. */
function dress(frame: HTMLIFrameElement, css: string): void {
  const inner = frame.contentWindow as (Window & typeof globalThis) | null;
  if (!inner) return;
  const sheet = new inner.CSSStyleSheet();
  sheet.replaceSync(css);
  inner.document.adoptedStyleSheets = [sheet];
  for (const it of inner.document.querySelectorAll<HTMLElement>("[data-style]")) {
    it.style.cssText = it.dataset.style ?? "";
  }
  frame.classList.add("dressed");
}

interface Props {
  page: Printed;
  frame: RefObject<HTMLIFrameElement | null>;
}

export function Preview({ page, frame }: Props) {
  return (
    <iframe
      key={page.html}
      ref={frame}
      class="print-preview"
      title="Preview"
      sandbox="allow-same-origin allow-modals"
      srcdoc={page.bare}
      onLoad={(event) => dress(event.currentTarget, page.css)}
    />
  );
}
