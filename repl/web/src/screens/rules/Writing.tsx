import { computed } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { files, saveFile, unstoredFiles } from "../../store/files";
import { EditorPane, EmptyPane } from "./EditorPane";
import { EditorSession } from "./editorSession";
import { FileActions } from "./FileActions";
import { isRuleFile, Language } from "./language";
import { FileLock } from "./lock";
import { decoded, isEditable, withPlainLineEnds } from "./ownFiles";
import { TryIt } from "./TryIt";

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

function Notice({ text, action, onClick }: { text: string; action: string; onClick: () => void }) {
  return (
    <div class="rules-notice" role="status">
      <p>{text}</p>
      <button type="button" onClick={onClick}>
        {action}
      </button>
    </div>
  );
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
      {isRuleFile(name) && <TryIt name={name} sound={session.checks.sound} />}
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
