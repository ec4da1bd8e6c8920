import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { selected } from "../state/draft";
import { busy, cancelIntervals, outcome, progress, runIntervals } from "../state/results";
import { round } from "../state/round";
import { Panel, text } from "./parts";
import { GroupTable, IntervalTable, type Pair, ProgramTable, TotalsTable } from "./result-tables";
import { StudyNotes } from "./study-notes";

/** The policy in the form beside the baseline. While the baseline is in the form, the second policy. */
const pair = computed((): Pair | undefined => {
  const [baseline, ...others] = outcome.value.figures ?? [];
  const policy = others.find(({ name }) => name === selected.value.name) ?? others[0] ?? baseline;
  return baseline && { baseline, policy };
});

function headlineOf({ baseline, policy }: Pair): string {
  const { applicants, winners, losers, placed } = policy.everyone;
  if (policy === baseline)
    return `Of ${text(applicants)} applicants, ${text(placed)} are placed. Add a policy to compare it with this one.`;
  return `Of ${text(applicants)} applicants, ${text(winners)} do better and ${text(losers)} do worse under “${policy.name}”. ${text(placed)} are placed, against ${text(baseline.everyone.placed)} under “${baseline.name}”.`;
}

function Intervals(shown: Pair): VNode {
  if (progress.value) {
    const { done, total } = progress.value;
    return (
      <p class="actions">
        <progress value={done} max={total} aria-label="Replicates" /> {text(done)} of {text(total)}{" "}
        replicates
        <button type="button" class="quiet" id="cancel" onClick={cancelIntervals}>
          Cancel
        </button>
      </p>
    );
  }
  if (shown.policy.effects.length > 0) return <IntervalTable {...shown} />;
  return (
    <p class="actions">
      <button type="button" class="quiet" id="intervals" onClick={runIntervals}>
        Run intervals
      </button>
      <span class="hint">They tell a real effect from chance.</span>
    </p>
  );
}

function waitingWords(): string {
  if (outcome.value.faults.length > 0) return "There is no result until this is fixed:";
  return busy.value || round.value ? "Working…" : "There are no figures until a round is loaded.";
}

export function ResultPanel(): VNode {
  const { figures, faults } = outcome.value;
  const shown = pair.value;
  return (
    <Panel id="changes" title="4. What changes">
      <div id="result" aria-busy={busy.value}>
        <p id="headline" role="status">
          {shown ? headlineOf(shown) : waitingWords()}
        </p>
        {faults.map(({ message }) => (
          <p class="fault">{message}</p>
        ))}
        {figures && figures.length > 2 && <TotalsTable figures={figures} />}
        {shown && shown.policy !== shown.baseline && (
          <>
            <GroupTable {...shown} />
            <Intervals {...shown} />
            <ProgramTable {...shown} />
          </>
        )}
        {figures && <StudyNotes figures={figures} />}
      </div>
    </Panel>
  );
}

/** On a phone the figures are far below the forms, so their gist stays in view. */
export function ResultBar(): VNode {
  const { winners, losers } = pair.value?.policy.everyone ?? {};
  return (
    <a class="result-bar" href="#changes">
      {pair.value ? `${text(winners)} do better, ${text(losers)} do worse` : "No result"} ↓
    </a>
  );
}
