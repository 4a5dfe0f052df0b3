import type { ComponentChildren } from "preact";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, PrimaryButton } from "../../parts/controls";
import { downloadFile } from "../../store/files";
import { deleteFile, own } from "../../store/setup";

interface Props {
  name: string;
  onDownload: () => Promise<void>;
  onDelete: () => Promise<void>;
  onClose: () => void;
  children?: ComponentChildren;
}

export function DeleteDialog({ name, onDownload, onDelete, onClose, children }: Props) {
  const { busy, problem, run } = useAction();
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <p>Only a copy that you have downloaded can bring it back.</p>
      {children}
      <ProblemView problem={problem.value} />
      <div class="row">
        <Button onClick={onClose}>Keep it</Button>
        <Button onClick={() => run(onDownload)}>Download</Button>
        <PrimaryButton disabled={busy.value} onClick={() => run(() => onDelete().then(onClose))}>
          Delete
        </PrimaryButton>
      </div>
    </Dialog>
  );
}

/** For one of the user's own files. `onDelete` is told just before it goes. */
export function DeleteFileDialog(
  props: Pick<Props, "name" | "onClose"> & { onDelete?: () => void },
) {
  const { name, onDelete } = props;
  const needing = own.value.filter((it) => it.name !== name && it.rules.includes(name));
  const remove = () => {
    onDelete?.();
    return deleteFile(name);
  };
  return (
    <DeleteDialog {...props} onDownload={() => downloadFile(name)} onDelete={remove}>
      {needing.length > 0 && (
        <p class="red">Without it, {needing.map((it) => it.name).join(" and ")} will not work.</p>
      )}
    </DeleteDialog>
  );
}
