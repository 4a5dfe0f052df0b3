import { useEffect } from "preact/hooks";
import { tableEngine } from "../engine/engine";
import { battleName, downloadBattle } from "../store/battle";
import { download, files, unstoredFiles } from "../store/files";

/** Says, for as long as it is so, that the browser is not keeping the user's work. */
export function Unstored() {
  const failure = tableEngine.unstored.value;
  const names = [...unstoredFiles.value];
  const atRisk = Boolean(failure) || names.length > 0;

  useEffect(() => {
    const warn = (event: Event) => event.preventDefault();
    if (atRisk) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [atRisk]);

  if (!atRisk) return null;
  const cause = failure === "QuotaExceededError" ? "is full" : "is full or refused";
  return (
    <div class="banner" role="alert">
      <p>
        <strong>Not saved.</strong> This browser's storage {cause}. Download your work before you
        close the page.
      </p>
      {failure && (
        <button type="button" onClick={downloadBattle}>
          Download {battleName}
        </button>
      )}
      {names.map((name) => (
        <button type="button" onClick={() => download(name, files.value.get(name) ?? "")}>
          Download {name}
        </button>
      ))}
    </div>
  );
}
