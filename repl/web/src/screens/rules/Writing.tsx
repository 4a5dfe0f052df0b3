import { computed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { useAction, useQuery } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, Form, PrimaryButton, Submit } from "../../parts/controls";
import { Field } from "../../parts/Field";
import { downloadFile, files, saveFile, unstoredFiles } from "../../store/files";
import { DeleteFileDialog } from "../battles/DeleteDialog";
import { EditorPane, EmptyPane, Notice } from "./EditorPane";
import { EditorSession } from "./editorSession";
import { isRuleFile, Language } from "./language";
import { packed } from "./link";
import { FileLock } from "./lock";
import { decoded, editAddress, isEditable, renameFile, withPlainLineEnds } from "./ownFiles";
import { TryIt } from "./TryIt";

interface DialogProps {
  name: string;
  onClose: () => void;
}

async function linkTo(file: string): Promise<{ address: string; bases: string[] }> {
  const texts = await readyEngine().call("authoring.with_own_bases", { file });
  const address = new URL(`#rules/link/${await packed(Object.entries(texts))}`, location.href);
  return { address: address.href, bases: Object.keys(texts).slice(0, -1) };
}

function Share({ name, onClose }: DialogProps) {
  const link = useQuery(() => linkTo(name), [name]);
  const outcome = useSignal("");
  const { address = "", bases = [] } = link.result.value ?? {};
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
      <ProblemView problem={link.problem.value} />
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
            <PrimaryButton onClick={copy}>Copy link</PrimaryButton>
            <span role="status">{outcome}</span>
          </div>
        </div>
      )}
    </Dialog>
  );
}

function Rename({ name, onClose }: DialogProps) {
  const [wanted, setWanted] = useState(name);
  const task = useAction(wanted);
  const rename = async () => {
    location.replace(editAddress(await renameFile(name, wanted.trim())));
    onClose();
  };
  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <Form onSubmit={() => task.run(rename)}>
        <Field label="New name" required value={wanted} onChange={setWanted} />
        <ProblemView problem={task.problem.value} />
        <p class="dim">Your rules and scenarios that name it will follow.</p>
        <div class="row">
          <Submit disabled={task.busy.value}>Rename</Submit>
        </div>
      </Form>
    </Dialog>
  );
}

const Delete = (props: DialogProps) => (
  <DeleteFileDialog {...props} onDelete={() => location.replace("#rules")} />
);

const DIALOGS = { Share, Rename, Delete };

function FileActions({ name, editable }: { name: string; editable: boolean }) {
  const [open, setOpen] = useState<keyof typeof DIALOGS | null>(null);
  const opening = (dialog: typeof open) => () => setOpen(dialog);
  const Open = open && DIALOGS[open];
  return (
    <>
      {isRuleFile(name) && <Button onClick={opening("Share")}>Share</Button>}
      <Button onClick={() => downloadFile(name)}>Download</Button>
      <Button disabled={!editable} onClick={opening("Rename")}>
        Rename
      </Button>
      <Button disabled={!editable} onClick={opening("Delete")}>
        Delete
      </Button>
      {Open && <Open name={name} onClose={opening(null)} />}
    </>
  );
}

const asWindowsText = (data: Uint8Array) =>
  withPlainLineEnds(new TextDecoder("windows-1252").decode(data));

/** The stored file is the one copy of the text: the editor writes to it, and follows it. */
function opened(name: string) {
  const data = computed(() => files.value.get(name) ?? new Uint8Array());
  const unicode = computed(() => decoded(data.value));
  const text = computed(() => unicode.value ?? asWindowsText(data.value));
  const lock = new FileLock(name);
  const save = (typed: string) => void saveFile(name, typed);
  const session = new EditorSession(new Language(name), text, { allowed: lock.held, save });
  return { session, lock, isUnicode: computed(() => unicode.value !== null) };
}

function OpenFile({ name }: { name: string }) {
  const { session, lock, isUnicode } = useMemo(() => opened(name), [name]);
  useEffect(() => lock.acquire(), [lock]);
  const notice = lock.elsewhere.value ? (
    <Notice
      text="This file is open in another tab. Here you can only watch it."
      action="Edit it here instead"
      onClick={lock.takeOver}
    />
  ) : (
    !isUnicode.value && (
      <Notice
        text="This file is not UTF-8, so it cannot be played. It is shown as Windows-1252."
        action="Save it as UTF-8"
        onClick={() => saveFile(name, session.text.peek())}
      />
    )
  );
  return (
    <EditorPane
      title={name}
      note={unstoredFiles.value.has(name) ? "Not saved" : "Saved"}
      session={session}
      actions={<FileActions name={name} editable={session.editable} />}
      notice={notice}
    >
      {isRuleFile(name) && <TryIt name={name} sound={session.sound} />}
    </EditorPane>
  );
}

export function Writing({ name }: { name: string }) {
  if (files.value.has(name) && isEditable(name)) return <OpenFile key={name} name={name} />;
  return (
    <EmptyPane title={name}>
      <p>This browser holds no rules or scenario of that name. It may have been renamed.</p>
    </EmptyPane>
  );
}
