import type { Block, Problem } from "../engine/problem";

/** What the prompt would have printed. It is only ever text. */
export function Blocks({ blocks }: { blocks: Block[] }) {
  return (
    <>
      {blocks.map((block) => (
        <div class={block.fixed ? "block fixed" : "block"} tabIndex={block.fixed ? 0 : undefined}>
          {block.lines.map((line) => (
            <div>
              {line.map(([text, styles]) => (
                <span class={styles}>{text}</span>
              ))}
            </div>
          ))}
        </div>
      ))}
    </>
  );
}

export function ProblemView({ problem }: { problem: Problem | null }) {
  return (
    problem && (
      <div class="problem" role="alert">
        <Blocks blocks={problem.blocks} />
      </div>
    )
  );
}
