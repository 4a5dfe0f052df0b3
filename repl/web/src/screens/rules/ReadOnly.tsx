// Rules that can be read and copied, but not changed: those from a link, and those that ship.

import { signal } from "@preact/signals";
import type { AddedFiles, FileInfo } from "bridge";
import { useMemo, useState } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { useAction, useQuery } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { PrimaryButton, Switch } from "../../parts/controls";
import { encoded, files } from "../../store/files";
import { admit, bytesOf, keep } from "../../store/opening";
import { catalogue } from "../../store/setup";
import { EditorPane, EmptyPane, OpeningPane } from "./EditorPane";
import { EditorSession } from "./editorSession";
import { Language } from "./language";
import { type Bundle, unpacked } from "./link";
import { createFile, decoded, edit } from "./ownFiles";

/** A link's files come in as opened files do, under names that are free. */
const admitted = (sent: Bundle) => admit(sent.map(([name, text]) => new File([text], name)));

function placedBy({ arrivals }: AddedFiles): Bundle {
  return arrivals.map((it) => {
    const data = bytesOf(it) ?? files.peek().get(it.file.name);
    return [it.file.name, (data && decoded(data)) ?? ""];
  });
}

/** The names are chosen afresh, since another tab may have taken one in the meantime. */
async function keepCopy(sent: Bundle): Promise<void> {
  const admission = await admitted(sent);
  await keep(admission);
  edit(admission.arrivals.at(-1)?.file.name ?? "");
}

function sessionFor(placed: Bundle, at: number): EditorSession {
  const [name = "", text = ""] = placed[at] ?? [];
  const beside = placed.map(([name, text]) => [name, encoded(text)]);
  return new EditorSession(new Language(name, Object.fromEntries(beside)), signal(text));
}

function Shared({ sent, placed }: { sent: Bundle; placed: Bundle }) {
  const [shown, show] = useState(placed.length - 1);
  const session = useMemo(() => sessionFor(placed, shown), [placed, shown]);
  const task = useAction();
  const fresh = placed.map(([name]) => name).filter((it) => !files.value.has(it));
  const actions = (
    <PrimaryButton disabled={task.busy.value} onClick={() => task.run(() => keepCopy(sent))}>
      {fresh.length ? "Keep a copy" : "Open your copy"}
    </PrimaryButton>
  );
  const notice = (
    <div class="rules-notice">
      <p>
        {fresh.length
          ? `Someone shared this. Keeping it adds ${fresh.join(" and ")} to your files, and changes nothing else.`
          : "You already have these very rules."}
      </p>
      <ProblemView problem={task.problem.value} />
      {placed.length > 1 && (
        <Switch options={placed.map(([name], at) => [at, name])} value={shown} onChange={show} />
      )}
    </div>
  );
  return (
    <EditorPane
      title={session.language.name}
      note="Preview"
      session={session}
      actions={actions}
      notice={notice}
    />
  );
}

/** Rules from a link. Nothing is stored unless the user keeps them. */
export function Preview({ code }: { code: string }) {
  const { result, problem } = useQuery(async () => {
    const sent = await unpacked(code);
    return { sent, placed: placedBy(await admitted(sent)) };
  }, [code]);
  if (result.value) return <Shared {...result.value} />;
  return <OpeningPane title="Shared rules" problem={problem.value} />;
}

function Shipped({ file: { path, title } }: { file: FileInfo }) {
  const { result, problem } = useQuery(async () => {
    const text = await readyEngine().call("authoring.text_of", { file: path });
    return new EditorSession(new Language(path), signal(text));
  }, [path]);
  const open = result.value;
  if (!open) return <OpeningPane title={title} problem={problem.value} />;
  const copy = () => createFile(`my-${path.split("/").pop()}`, open.text.peek());
  const actions = <PrimaryButton onClick={copy}>Copy to edit</PrimaryButton>;
  return <EditorPane title={title} note="Ships with Pennon" session={open} actions={actions} />;
}

export function Reading({ name }: { name: string }) {
  const file = catalogue.described.find((it) => it.name === name);
  if (file) return <Shipped key={name} file={file} />;
  return (
    <EmptyPane title={name}>
      <p>Nothing of that name ships with Pennon.</p>
    </EmptyPane>
  );
}
