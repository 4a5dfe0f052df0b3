import { Blocks } from "../../parts/Blocks";
import { give, log, standing } from "../../store/battle";

export function Table() {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    give(String(new FormData(form).get("line")));
    form.reset();
  };
  return (
    <section class="sheet">
      <h1>{standing.value?.status.title}</h1>
      <div role="log" aria-label="Log">
        {log.value.map((it) => (
          <article>
            <h2>{it.typed}</h2>
            <Blocks blocks={it.blocks} />
          </article>
        ))}
      </div>
      <form onSubmit={submit}>
        <input name="line" aria-label="Command" />
      </form>
    </section>
  );
}
