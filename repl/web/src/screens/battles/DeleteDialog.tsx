import type { ComponentChildren } from "preact";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { useTask } from "../../parts/task";

interface Props {
  name: string;
  onDownload: () => Promise<void>;
  onDelete: () => Promise<void>;
  onClose: () => void;
  children?: ComponentChildren;
}

export function DeleteDialog({ name, onDownload, onDelete, onClose, children }: Props) {
  const { busy, problem, run } = useTask();
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <p>Only a copy that you have downloaded can bring it back.</p>
      {children}
      <ProblemView problem={problem.value} />
      <div class="row">
        <button type="button" onClick={onClose}>
          Keep it
        </button>
        <button type="button" onClick={() => run(onDownload)}>
          Download
        </button>
        <button
          type="button"
          class="primary"
          disabled={busy.value}
          onClick={() => run(() => onDelete().then(onClose))}
        >
          Delete
        </button>
      </div>
    </Dialog>
  );
}
