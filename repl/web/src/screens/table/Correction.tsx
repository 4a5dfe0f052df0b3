import type { ComponentChildren } from "preact";
import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";

interface Props {
  /** It is told the `value` of the button that was pressed. */
  onSubmit: (button: string) => Promise<unknown>;
  children: ComponentChildren;
}

/** A form that gives a command. A mistake is shown in it, and what was typed stays. */
export function Correction({ onSubmit, children }: Props) {
  const task = useTask();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const button = event.submitter?.getAttribute("value") ?? "";
    if (!task.busy.value) task.run(() => onSubmit(button));
  };
  return (
    <form class="table-correction" onSubmit={submit}>
      {children}
      <ProblemView problem={task.problem.value} />
    </form>
  );
}
