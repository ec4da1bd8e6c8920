import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Explanation } from "../../results/explanations";
import { outcome } from "../state/results";
import { round } from "../state/round";
import { messageOf, session } from "../state/session";
import type { Rows } from "../worker/comparison";
import { Grid, Panel, programLabel, text } from "./parts";

function ExplanationTable({ policy, program, choices }: Explanation<Rows>): VNode {
  const placed = choices.find((row) => row.program === program);
  return (
    <Grid
      words
      caption={`Under “${policy}”: ${placed ? programLabel(placed) : "no place"}`}
      headers={["Choice", "Result"]}
      rows={choices.map((row) => [
        `${row.rank}. ${programLabel(row)}${row.track ? `, ${row.track}` : ""}`,
        text(row.explanation),
      ])}
    />
  );
}

export function ApplicantPanel(): VNode {
  const [asked, setAsked] = useState<{ readonly applicant: string }>();
  const [answer, setAnswer] = useState<Explanation<Rows>[] | string>([]);
  const { figures } = outcome.value;
  useEffect(() => {
    let current = true;
    if (!asked) return;
    if (!figures) setAnswer("There is no result to explain yet.");
    else
      void session
        .explain(asked.applicant)
        .catch(messageOf)
        .then((found) => current && setAnswer(found));
    return () => {
      current = false;
    };
  }, [asked, figures]);

  const ask = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = String(new FormData(event.target as HTMLFormElement).get("applicant")).trim();
    setAsked({ applicant: typed || (round.value?.firstApplicant ?? "") });
  };
  return (
    <Panel id="lookup" title="6. One applicant">
      <form onSubmit={ask}>
        <label for="applicant">Applicant’s id</label>
        <div class="row">
          <input
            id="applicant"
            name="applicant"
            autocomplete="off"
            placeholder={round.value?.firstApplicant}
          />
          <button id="explain">Explain</button>
        </div>
      </form>
      <div id="explanation" aria-live="polite">
        {typeof answer === "string" ? (
          <p class="fault">{answer}</p>
        ) : (
          answer.map((each) => <ExplanationTable {...each} />)
        )}
      </div>
    </Panel>
  );
}
