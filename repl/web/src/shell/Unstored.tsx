import { useEffect } from "preact/hooks";
import { tableEngine } from "../engine/engine";
import { storeBattlesAgain } from "../store/battle";
import { download, files, storeFilesAgain, unstoredFiles } from "../store/files";
import { readBattle } from "../store/stored";

function cause(errors: string[]): string {
  if (errors.includes("QuotaExceededError")) return "This browser's storage is full.";
  if (!isSecureContext) return "This browser stores battles only for a page that comes by https.";
  return "This browser's storage is full or refused.";
}

/** Says, for as long as it is so, that the browser is not keeping the user's work. */
export function Unstored() {
  const battles = tableEngine.unstored.value;
  const names = [...battles.keys(), ...unstoredFiles.value];
  const atRisk = names.length > 0;

  useEffect(() => {
    const warn = (event: Event) => event.preventDefault();
    if (atRisk) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [atRisk]);

  const save = async (name: string) =>
    download(name, files.peek().get(name) ?? (await readBattle(name)));

  if (!atRisk) return null;
  return (
    <div class="banner" role="alert">
      <p>
        <strong>Not saved.</strong> {cause([...battles.values()])} Download your work before you
        close the page.
      </p>
      {names.map((name) => (
        <button key={name} type="button" onClick={() => save(name)}>
          Download {name}
        </button>
      ))}
      <button type="button" onClick={() => storeBattlesAgain().then(storeFilesAgain)}>
        Try again
      </button>
    </div>
  );
}
