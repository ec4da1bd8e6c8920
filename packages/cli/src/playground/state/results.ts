// The figures for the current draft and round, kept up to date as either changes.
import type { Progress } from "@adm/core";
import { batch, computed, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import { hasUnread } from "../json";
import type { Outcome } from "../worker/session";
import { type Draft, draft, edit, studySettings } from "./draft";
import { editedPath, placeFaults } from "./faults";
import { loadsWaiting, round } from "./round";
import { messageOf, session } from "./session";

/** How many replicates run where the user has not said. */
const USUAL_REPLICATES = 100;

export const outcome = signal<Outcome>({ faults: [] });
const comparing = signal(false);
export const busy = computed(() => comparing.value || loadsWaiting.value > 0);
/** How far the intervals have come, while they run. */
export const progress = signal<Pick<Progress, "done" | "total"> | undefined>(undefined);
/** Whether the study asks for intervals that have not run yet. */
export const lacksIntervals = computed(
  () => !!draft.value.study.replicates && outcome.value.figures?.[1]?.effects.length === 0,
);

/** The faults that a policies.json cannot even hold. */
export function unwritable({ policies, study, reading }: Draft): Outcome["faults"] {
  const unread = "Some JSON is unfinished. It applies when it is whole and you leave its field.";
  return [
    ...policies.flatMap(({ name, rules }, k) => {
      if (policies.findIndex((each) => each.name === name) < k)
        return [{ message: `Two policies are called "${name}". Rename one.` }];
      return hasUnread(rules) ? [{ policy: name, message: unread }] : [];
    }),
    ...(hasUnread([study, reading]) ? [{ message: unread }] : []),
  ];
}

let stale = false;
let comparisons = Promise.resolve();

/** While one edit is being matched, all later ones wait as one. */
async function compareLatest(): Promise<void> {
  while (stale) {
    stale = false;
    const [current, edited] = [draft.value, editedPath()];
    const faults = unwritable(current);
    const result =
      faults.length > 0
        ? await session.cancel().then(() => ({ faults }))
        : await session
            .compare(JSON.stringify(studySettings(current)))
            .catch((error: unknown) => ({ faults: [{ message: messageOf(error) }] }));
    batch(() => {
      outcome.value = result;
      placeFaults(faults.length > 0 ? [] : result.faults, current.policies, edited);
      comparing.value = stale;
    });
  }
}

/** Compares the policies again after every change to them or to the round. */
export function followEdits(): void {
  effect(() => {
    void [draft.value, round.value];
    stale = true;
    if (comparing.peek()) return;
    comparing.value = true;
    comparisons = Promise.resolve().then(compareLatest);
  });
}

/** Waits until the figures are those of the current draft, and says whether there are any. */
export async function hasFigures(): Promise<boolean> {
  await comparisons;
  return outcome.value.figures !== undefined;
}

/** Runs the intervals, and says whether they finished: an edit cancels them. */
export async function runIntervals(): Promise<boolean> {
  const { study } = draft.value;
  if (!study.replicates) edit({ study: { ...study, replicates: USUAL_REPLICATES } });
  if (!(await hasFigures())) return false;
  let running = true;
  const follow = ({ stage, done, total }: Progress): void => {
    if (running && stage === "replicates") progress.value = { done, total };
  };
  progress.value = { done: 0, total: Number(draft.value.study.replicates) };
  const asked = draft.value;
  const result = await session
    .runIntervals(proxy(follow))
    .catch((error: unknown) => ({ faults: [{ message: messageOf(error) }] }));
  running = false;
  progress.value = undefined;
  if (!result || draft.value !== asked) return false;
  outcome.value = result;
  return result.faults.length === 0;
}

export function cancelIntervals(): void {
  void session.cancel();
}
