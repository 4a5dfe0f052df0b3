import { tableEngine } from "../engine/engine";
import { Button, useWindowEvent } from "../parts/controls";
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

  return names.length > 0 && <Warning names={names} errors={[...battles.values()]} />;
}

function Warning({ names, errors }: { names: string[]; errors: string[] }) {
  useWindowEvent("beforeunload", (event) => event.preventDefault());
  const save = async (name: string) =>
    download(name, files.peek().get(name) ?? (await readBattle(name)));
  return (
    <div class="banner" role="alert">
      <p>
        <strong>Not saved.</strong> {cause(errors)} Download your work before you close the page.
      </p>
      {names.map((name) => (
        <Button key={name} onClick={() => save(name)}>
          Download {name}
        </Button>
      ))}
      <Button onClick={() => storeBattlesAgain().then(storeFilesAgain)}>Try again</Button>
    </div>
  );
}
