import type { ReplayLine } from "bridge";
import { Button, useWindowEvent } from "../../parts/controls";
import { goToStep, place } from "./replaying";

const MOVES = [
  { label: "First", key: "Home", path: "M5 4v16M19 4 8 12l11 8z", to: () => 0 },
  { label: "Back", key: "ArrowLeft", path: "M17 4 6 12l11 8z", to: (at: number) => at - 1 },
  { label: "Next", key: "ArrowRight", path: "M7 4l11 8-11 8z", to: (at: number) => at + 1 },
  { label: "Last", key: "End", path: "M19 4v16M5 4l11 8-11 8z", to: () => Infinity },
];

/** Keys step from anywhere, except where they already mean something. */
function onKey(event: KeyboardEvent): void {
  const move = MOVES.find((it) => it.key === event.key);
  const isTaken = (event.target as Element).closest("input, dialog, .block.fixed");
  if (!move || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goToStep(move.to(place.peek()));
}

/** By the log's numbers, which an `undo` and what it took back do not have. */
function placeText(commands: ReplayLine[], at: number): string {
  const lastOf = (lines: ReplayLine[]) => lines.findLast((it) => it.number)?.number ?? 0;
  const stands = at === 0 || commands[at - 1]?.number;
  return `${stands ? "Command" : "After"} ${lastOf(commands.slice(0, at))} of ${lastOf(commands)}`;
}

export function Controls({ commands }: { commands: ReplayLine[] }) {
  const [at, { length }] = [place.value, commands];
  useWindowEvent("keydown", onKey);
  const buttons = MOVES.map(({ label, key, path, to }) => (
    <Button
      key={label}
      class={label === "Next" ? "primary" : undefined}
      aria-label={label}
      data-repeats
      aria-keyshortcuts={key}
      aria-disabled={Math.max(0, Math.min(to(at), length)) === at}
      onClick={() => goToStep(to(place.peek()))}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={path} />
      </svg>
    </Button>
  ));
  return (
    <div class="sheet replay-controls">
      {buttons.slice(0, 2)}
      <label>
        <span>{placeText(commands, at)}</span>
        <input
          type="range"
          aria-label="Command number"
          aria-valuetext={placeText(commands, at)}
          min={0}
          max={length}
          value={at}
          onInput={(event) => goToStep(event.currentTarget.valueAsNumber)}
        />
      </label>
      {buttons.slice(2)}
    </div>
  );
}
