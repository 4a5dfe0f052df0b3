import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { catalogue, type FileInfo } from "../../store/setup";
import { EditorPane, EmptyPane } from "./EditorPane";
import { EditorSession } from "./editorSession";
import { Language } from "./language";
import { createFile } from "./ownFiles";

function Shipped({ file: { path, title } }: { file: FileInfo }) {
  const session = useSignal<EditorSession | null>(null);
  const task = useTask();
  useEffect(() => {
    void task.run(async () => {
      const text = await readyEngine().call<string>("authoring.text_of", { file: path });
      session.value = new EditorSession(new Language(path), signal(text));
    });
  }, [path]);

  const open = session.value;
  if (!open) {
    return (
      <EmptyPane title={title}>
        {task.problem.value ? <ProblemView problem={task.problem.value} /> : <p>Opening…</p>}
      </EmptyPane>
    );
  }
  const copy = () => createFile(`my-${path.split("/").pop()}`, open.text.peek());
  const actions = (
    <button type="button" class="primary" onClick={copy}>
      Copy to edit
    </button>
  );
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
