import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { useTask } from "../../parts/task";
import { downloadFile } from "../../store/files";
import { deleteFile, own } from "../../store/setup";
import { DeleteDialog } from "../battles/DeleteDialog";
import { isRuleFile } from "./language";
import { packed } from "./link";
import { editAddress, renameFile } from "./ownFiles";

interface DialogProps {
  name: string;
  onClose: () => void;
}

async function linkTo(file: string): Promise<{ address: string; bases: string[] }> {
  const texts = await readyEngine().call<Record<string, string>>("authoring.with_own_bases", {
    file,
  });
  const address = new URL(`#rules/link/${await packed(Object.entries(texts))}`, location.href);
  return { address: address.href, bases: Object.keys(texts).slice(0, -1) };
}

function Share({ name, onClose }: DialogProps) {
  const link = useSignal<Awaited<ReturnType<typeof linkTo>> | null>(null);
  const outcome = useSignal("");
  const task = useTask();
  useEffect(() => {
    void task.run(async () => {
      link.value = await linkTo(name);
    });
  }, [name]);
  const { address = "", bases = [] } = link.value ?? {};
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(address);
      outcome.value = "Copied.";
    } catch {
      outcome.value = "The browser would not copy it. Select it above, and copy it yourself.";
    }
  };
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return (
    <Dialog title={`Share ${name}`} onClose={onClose}>
      <ProblemView problem={task.problem.value} />
      {address && (
        <div class="stack">
          <p>
            The link itself holds {[name, ...bases].join(" and ")}, as things stand. Whoever opens
            it sees a preview, and may keep a copy.
            {isLocal &&
              " This page is served by your own computer, so the link opens only where Pennon is served at the same address."}
          </p>
          <label class="field">
            Link
            <input readOnly value={address} onFocus={(event) => event.currentTarget.select()} />
          </label>
          <div class="row">
            <button type="button" class="primary" onClick={copy}>
              Copy link
            </button>
            <span role="status">{outcome}</span>
          </div>
        </div>
      )}
    </Dialog>
  );
}

function Rename({ name, onClose }: DialogProps) {
  const task = useTask();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const wanted = String(new FormData(event.target as HTMLFormElement).get("name")).trim();
    void task.run(async () => {
      location.replace(editAddress(await renameFile(name, wanted)));
      onClose();
    });
  };
  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          New name
          <input name="name" required autocapitalize="none" defaultValue={name} />
        </label>
        <ProblemView problem={task.problem.value} />
        <p class="dim">Your rules and scenarios that name it will follow.</p>
        <div class="row">
          <button type="submit" class="primary" disabled={task.busy.value}>
            Rename
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Delete({ name, onClose }: DialogProps) {
  const needing = own.value.filter((it) => it.name !== name && it.rules.includes(name));
  const remove = () => {
    location.replace("#rules");
    return deleteFile(name);
  };
  return (
    <DeleteDialog
      name={name}
      onDownload={() => downloadFile(name)}
      onDelete={remove}
      onClose={onClose}
    >
      {needing.length > 0 && (
        <p class="red">Without it, {needing.map((it) => it.name).join(" and ")} will not work.</p>
      )}
    </DeleteDialog>
  );
}

const DIALOGS = { Share, Rename, Delete };

export function FileActions({ name, editable }: { name: string; editable: boolean }) {
  const open = useSignal<keyof typeof DIALOGS | null>(null);
  const opening = (dialog: typeof open.value) => () => {
    open.value = dialog;
  };
  const Open = open.value && DIALOGS[open.value];
  return (
    <>
      {isRuleFile(name) && (
        <button type="button" onClick={opening("Share")}>
          Share
        </button>
      )}
      <button type="button" onClick={() => downloadFile(name)}>
        Download
      </button>
      <button type="button" disabled={!editable} onClick={opening("Rename")}>
        Rename
      </button>
      <button type="button" disabled={!editable} onClick={opening("Delete")}>
        Delete
      </button>
      {Open && <Open name={name} onClose={opening(null)} />}
    </>
  );
}
