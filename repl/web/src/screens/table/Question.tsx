// What a command is waiting to be told: a roll of real dice, or the answer to a rule's question.

import type { ChoiceData, RollData } from "bridge";
import { useRef } from "preact/hooks";
import { useAction } from "../../engine/task";
import { Blocks, ProblemView } from "../../parts/Blocks";
import { Button, Form, QuietButton } from "../../parts/controls";
import { answer, type asking, cancel, standing } from "../../store/battle";
import { useFocus } from "./focus";

interface Props<Question> {
  question: Question;
  say: (text: string) => void;
}

function Roll({ question, say }: Props<RollData>) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <h2>
        {question.title} <span class="table-dice">{question.dice}</span>
      </h2>
      <p class="dim">{question.hints.join("; ")}</p>
      <div class="table-totals">
        {question.totals.map((it) => (
          <Button onClick={() => say(String(it))}>{it}</Button>
        ))}
      </div>
      {question.names.length > 0 && (
        <div class="row">
          {question.names.map((it) => (
            <Button onClick={() => say(it)}>{it}</Button>
          ))}
        </div>
      )}
      <Form class="table-shown" onSubmit={() => say(input.current?.value ?? "")}>
        <input
          ref={input}
          aria-label="What the dice show"
          placeholder={question.names.length ? "Its name" : "Total, or 3+5"}
          autocomplete="off"
        />
        <button type="submit">Enter</button>
        <Button class="table-default" onClick={() => say("")}>
          Roll for me
        </Button>
      </Form>
    </>
  );
}

function Choice({ question, say }: Props<ChoiceData>) {
  return (
    <>
      <h2>
        {question.asked && `${question.asked}: `}
        {question.text}
      </h2>
      <div class="row">
        {question.choices.map(([label, details]) => (
          <Button
            class={label === question.default ? "primary table-default" : undefined}
            onClick={() => say(label)}
          >
            {label} {details && <small>{details}</small>}
          </Button>
        ))}
      </div>
    </>
  );
}

/** A phone's own keyboard would cover the dice, so there the focus does not go to a text box. */
const first = () => (matchMedia("(pointer: coarse)").matches ? ".table-default" : "input");

export function Asked({ question, soFar }: NonNullable<typeof asking.value>) {
  const task = useAction();
  const within = useFocus<HTMLDivElement>(question, first(), ".table-default");
  const say = (text: string) => task.busy.value || task.run(() => answer(text));
  return (
    <div ref={within} class="table-order">
      <header>
        <code>{soFar?.typed}</code>
        {standing.value && <QuietButton onClick={() => task.run(cancel)}>Cancel</QuietButton>}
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
