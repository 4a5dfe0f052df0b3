// What a command is waiting to be told: a roll of real dice, or the answer to a rule's question.

import { Blocks, ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { answer, cancel, standing } from "../../store/battle";
import type { LogEntry, Question } from "../../store/standing";
import { useFocus } from "./focus";

interface Props<Sort> {
  question: Extract<Question, { sort: Sort }>;
  say: (text: string) => void;
}

function Roll({ question, say }: Props<"roll">) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    say(String(new FormData(event.currentTarget as HTMLFormElement).get("shown")));
  };
  return (
    <>
      <h2>
        {question.title} <span class="table-dice">{question.dice}</span>
      </h2>
      <p class="dim">{question.hints.join("; ")}</p>
      <div class="table-totals">
        {question.totals.map((it) => (
          <button type="button" onClick={() => say(String(it))}>
            {it}
          </button>
        ))}
      </div>
      <form class="table-shown" onSubmit={submit}>
        <input
          name="shown"
          aria-label="What the dice show"
          placeholder="Total, or 3+5"
          autocomplete="off"
        />
        <button type="submit">Enter</button>
        <button type="button" class="table-default" onClick={() => say("")}>
          Roll for me
        </button>
      </form>
    </>
  );
}

function Choice({ question, say }: Props<"choice">) {
  return (
    <>
      <h2>
        {question.asked && `${question.asked}: `}
        {question.text}
      </h2>
      <div class="row">
        {question.choices.map(([label, details]) => (
          <button
            type="button"
            class={label === question.default ? "primary table-default" : undefined}
            onClick={() => say(label)}
          >
            {label} {details && <small>{details}</small>}
          </button>
        ))}
      </div>
    </>
  );
}

/** A phone's own keyboard would cover the dice, so there the focus does not go to a text box. */
const first = () => (matchMedia("(pointer: coarse)").matches ? ".table-default" : "input");

export function Asked({ question, soFar }: { question: Question; soFar: LogEntry | null }) {
  const task = useTask();
  const within = useFocus<HTMLDivElement>(question, first(), ".table-default");
  const say = (text: string) => task.busy.value || task.run(() => answer(text));
  return (
    <div ref={within} class="table-order">
      <header>
        <code>{soFar?.typed}</code>
        {standing.value && (
          <button type="button" class="quiet" onClick={() => task.run(cancel)}>
            Cancel
          </button>
        )}
      </header>
      <div aria-live="polite">
        <div class="table-story">{soFar && <Blocks blocks={soFar.blocks} />}</div>
        <div key={question} class="table-question">
          {question.sort === "roll" ? (
            <Roll question={question} say={say} />
          ) : (
            <Choice question={question} say={say} />
          )}
        </div>
      </div>
      <ProblemView problem={task.problem.value} />
    </div>
  );
}
