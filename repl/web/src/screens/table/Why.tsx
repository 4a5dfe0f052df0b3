import { ProblemView } from "../../parts/Blocks";
import { useReply } from "./asking";
import type { Part, Reason } from "./offers";

function Reasons({ reasons }: { reasons: Reason[] }) {
  return (
    <ul class="table-reasons">
      {reasons.map(({ text, place, because }) => (
        <li>
          {text} {place && <small class="dim">{place}</small>}
          {because.length > 0 && <Reasons reasons={because} />}
        </li>
      ))}
    </ul>
  );
}

/** The rules behind a command, given its number; or behind a field. */
export function Why({ about }: { about: Part[] }) {
  const { value, problem } = useReply<Reason[]>("orders.why", { about });
  if (value?.length === 0) return <p class="dim">No rule came into it.</p>;
  return value ? <Reasons reasons={value} /> : <ProblemView problem={problem} />;
}
