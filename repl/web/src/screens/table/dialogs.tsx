// The dialog over the table, and the parts that several dialogs have.

import { signal } from "@preact/signals";
import type { ReasonData } from "bridge";
import type { ComponentChildren } from "preact";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Form } from "../../parts/controls";
import { type Part, useTableQuery } from "./asking";

/** The one dialog that is open over the table. */
export const dialog = signal<ComponentChildren>(null);

export function open(content: ComponentChildren): void {
  dialog.value = content;
}

export const close = (): void => open(null);

interface Props {
  /** It is told the `value` of the button that was pressed. */
  onSubmit: (button: string) => Promise<unknown>;
  children: ComponentChildren;
}

/** A form that gives a command. A mistake is shown in it, and what was typed stays. */
export function Correction({ onSubmit, children }: Props) {
  const task = useAction();
  const submit = (button: string) => task.busy.value || task.run(() => onSubmit(button));
  return (
    <Form class="table-correction" onSubmit={submit}>
      {children}
      <ProblemView problem={task.problem.value} />
    </Form>
  );
}

function Reasons({ reasons }: { reasons: ReasonData[] }) {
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
  const { result, problem } = useTableQuery("orders.why", { about });
  const value = result.value;
  if (value?.length === 0) return <p class="dim">No rule came into it.</p>;
  return value ? <Reasons reasons={value} /> : <ProblemView problem={problem.value} />;
}
