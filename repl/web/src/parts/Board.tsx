// The map. The engine draws it; this marks it, moves its pieces, and takes taps and keys.

import type { Gauge } from "bridge";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./controls";
import "./board.css";

const SVG = "http://www.w3.org/2000/svg";
const [ZOOM_STEP, MOST_ZOOM, MOVE_MS] = [1.5, 12, 450];
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Marks {
  chosen?: string | null;
  ready?: string[];
  places?: string[];
  /** Each with the words to put on it, if any. */
  targets?: Record<string, string>;
}

interface Props {
  svg: string;
  gauges?: Record<string, Gauge>;
  marks?: Marks;
  onTap?: (place: string, piece: string | null) => void;
}

const all = (within: Element, selector: string) => [
  ...within.querySelectorAll<SVGGraphicsElement>(selector),
];

function drawn(tag: string, attributes: Record<string, string | number>, text = ""): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/** SVG's own `transform` has no units, and CSS wants them. */
const asCss = (piece: Element) =>
  (piece.getAttribute("transform") ?? "").replace(
    /translate\((\S+) (\S+)\)/,
    "translate($1px,$2px)",
  );

/** Those that have moved glide to their new places, and those that have gone fade. */
function animate(before: SVGGraphicsElement[], box: Element): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const now = new Map(all(box, ".piece").map((it) => [it.dataset.piece, it]));
  for (const old of before) {
    const piece = now.get(old.dataset.piece);
    if (piece) piece.animate({ transform: [asCss(old), asCss(piece)] }, MOVE_MS);
    else {
      old.setAttribute("class", "board-gone");
      box.querySelector(".pieces")?.append(old);
      old.animate({ opacity: [1, 0] }, 3 * MOVE_MS).onfinish = () => old.remove();
    }
  }
}

function mark(box: Element, marks: Marks, gauges: Record<string, Gauge>): void {
  const places = new Set(marks.places);
  for (const it of all(box, ".place"))
    it.classList.toggle("reachable", places.has(`${it.dataset.place}`));
  for (const it of all(box, ".board-added")) it.remove();
  for (const piece of all(box, ".piece")) {
    const name = `${piece.dataset.piece}`;
    const [gauge, words] = [
      new Map(Object.entries(gauges)),
      new Map(Object.entries(marks.targets ?? {})),
    ] as const;
    piece.classList.toggle("chosen", name === marks.chosen);
    piece.classList.toggle("ready", marks.ready?.includes(name) ?? false);
    piece.classList.toggle("target", words.has(name));
    const strength = gauge.get(name);
    if (strength) {
      const width = (20 * Math.max(0, strength.now)) / strength.full;
      const bar = { x: -10, y: 10.5, height: 3 };
      piece.append(
        drawn("rect", { ...bar, width: 20, class: "board-added board-lost" }),
        drawn("rect", { ...bar, width, class: "board-added board-left" }),
      );
    }
    if (words.get(name))
      piece.append(drawn("text", { y: -13, class: "board-added board-chance" }, words.get(name)));
  }
}

function middle(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The nearest place that lies that way. */
function beside(from: Element, among: SVGGraphicsElement[], [dx, dy]: [number, number]) {
  const [x, y] = middle(from);
  const costs = among.map((it) => {
    const [px, py] = middle(it);
    const [along, across] = [
      (px - x) * dx + (py - y) * dy,
      Math.abs((px - x) * dy + (py - y) * dx),
    ];
    return along > 1 ? along + 2 * across : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? among[costs.indexOf(least)] : undefined;
}

const span = ({ touches: [a, b] }: TouchEvent) =>
  a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;

export function Board({ svg, gauges = {}, marks = {}, onTap }: Props) {
  const [frame, box] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const [zoom, pinch, was] = [useRef(1), useRef(0), useRef(gauges)];
  const [cursor, setCursor] = useState<string | null>(null);
  const [places, pieces] = [".place", ".piece"].map(
    (it) => () => (box.current ? all(box.current, it) : []),
  ) as [() => SVGGraphicsElement[], () => SVGGraphicsElement[]];
  const standingAt = (place: string | null) =>
    pieces().flatMap((it) => (it.dataset.at === place ? `${it.dataset.piece}` : []));

  useLayoutEffect(() => {
    if (!box.current) return;
    const before = pieces();
    box.current.replaceChildren(
      new DOMParser().parseFromString(svg, "image/svg+xml").documentElement,
    );
    animate(before, box.current);
  }, [svg]);

  useLayoutEffect(() => {
    if (box.current) mark(box.current, marks, gauges);
    for (const it of places()) it.classList.toggle("cursor", it.dataset.place === cursor);
    for (const piece of pieces()) {
      const name = `${piece.dataset.piece}`;
      const isHurt = (gauges[name]?.now ?? 0) < (was.current[name]?.now ?? 0);
      if (isHurt) piece.animate({ opacity: [1, 0.15, 1] }, { duration: MOVE_MS, iterations: 2 });
    }
    was.current = gauges;
  });

  /** What is in the middle stays there. */
  function magnify(by: number): void {
    const [outer, inner, old] = [frame.current, box.current, zoom.current];
    if (!outer || !inner) return;
    zoom.current = Math.min(MOST_ZOOM, Math.max(1, old * by));
    const about = (scrolled: number, size: number) =>
      ((scrolled + size / 2) * zoom.current) / old - size / 2;
    const [left, top] = [
      about(outer.scrollLeft, outer.clientWidth),
      about(outer.scrollTop, outer.clientHeight),
    ];
    inner.style.width = inner.style.height = `${100 * zoom.current}%`;
    outer.scrollTo(left, top);
  }

  function tapped({ target }: MouseEvent): void {
    const { piece, at, place } =
      (target as Element).closest<SVGElement>(".piece, .place")?.dataset ?? {};
    const [only, other] = standingAt(place ?? null);
    if (at ?? place) onTap?.(`${at ?? place}`, piece ?? (other ? null : (only ?? null)));
  }

  function pressed(event: KeyboardEvent): void {
    const first =
      pieces().find((it) => it.matches(".chosen")) ?? pieces().find((it) => it.matches(".ready"));
    const here =
      places().find((it) => it.dataset.place === (cursor ?? first?.dataset.at)) ?? places()[0];
    const way = ARROWS[event.key];
    if (way && here) {
      const next = (cursor && beside(here, places(), way)) || here;
      next.scrollIntoView({ block: "nearest", inline: "nearest" });
      setCursor(`${next.dataset.place}`);
    } else if ((event.key === "Enter" || event.key === " ") && cursor) {
      const stack = standingAt(cursor); // Each press goes on to the next of them.
      onTap?.(cursor, stack[(stack.indexOf(marks.chosen ?? "") + 1) % stack.length] ?? null);
    } else if ("+=-".includes(event.key)) magnify(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    else return;
    event.preventDefault();
  }

  function pinched(event: TouchEvent): void {
    if (event.type === "touchmove" && pinch.current && span(event))
      magnify(span(event) / pinch.current);
    pinch.current = span(event);
  }

  return (
    <div class="board-frame">
      <div
        ref={frame}
        class="board-window"
        role="application"
        aria-label="Map. Arrow keys move, Enter chooses, + and − zoom."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
        tabIndex={0}
        onClick={tapped}
        onKeyDown={pressed}
        onTouchStart={pinched}
        onTouchMove={pinched}
      >
        <div ref={box} />
      </div>
      <div class="board-zoom">
        <Button aria-label="Zoom in" data-repeats onClick={() => magnify(ZOOM_STEP)}>
          +
        </Button>
        <Button aria-label="Zoom out" data-repeats onClick={() => magnify(1 / ZOOM_STEP)}>
          −
        </Button>
      </div>
      <span class="visually-hidden" aria-live="polite">
        {cursor &&
          [cursor, ...standingAt(cursor), marks.places?.includes(cursor) ? "in reach" : ""].join(
            " ",
          )}
      </span>
    </div>
  );
}
