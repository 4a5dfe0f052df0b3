import type { Block } from "bridge";
import type { Problem } from "../engine/problem";
import { SeeManual } from "./manual";

type Line = Block["lines"][number];

const rolesAtStart = (line: Line | undefined) => line?.[0]?.[1] ?? [];

/** In an error, only a quoted line and its caret must keep their columns. */
const isProse = (block: Block, line: Line) =>
  rolesAtStart(block.lines[0]).some((it) => it === "error-label" || it === "warning-label") &&
  !rolesAtStart(line).includes("gutter");

/** What the prompt would have printed. It is only ever text. */
export function Blocks({ blocks }: { blocks: Block[] }) {
  return blocks.map((block) => (
    <div class={block.fixed ? "block fixed" : "block"} tabIndex={block.fixed ? 0 : undefined}>
      {block.lines.map((line) => (
        <div class={isProse(block, line) ? "prose" : undefined}>
          {line.map(([text, roles]) => (
            <span data-roles={roles.join(" ")}>{text}</span>
          ))}
        </div>
      ))}
    </div>
  ));
}

/** Commands and names are `quoted` in the command line's sentences. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`\n]*)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part));
}

export function ProblemView({ problem }: { problem: Problem | null }) {
  return (
    problem && (
      <div class="problem" role="alert">
        <Blocks blocks={problem.blocks} />
        <SeeManual />
      </div>
    )
  );
}
