// The counts for everyone that rest on one more fact about each person.
import type { OfficialAgreement, PassMarkFigures, PolicySummary, StudyOutcome } from "@adm/core";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Layout, Reader } from "./layout";

/** Lays out the admitted by quota. Every policy's table has all the study's quotas, so that they compare. */
export function layOutQuotas(layout: Layout, policy: number): Reader<PolicySummary["quotas"]> {
  const { runs } = layout.findings;
  const { quota, market } = runs[policy].matching;
  if (!quota || !market.quotas) return () => [];
  const all = runs.flatMap(({ matching }) => matching.market.quotas ?? []).map(({ name }) => name);
  const names = [...new Set(all)];
  const own = market.quotas.map(({ name }) => names.indexOf(name));
  const read = layout.marks(
    "quotas",
    policy,
    { values: quota.map((k) => own[k < 0 ? own.length - 1 : k]), levels: names.length },
    names.map((_, k) => ({
      holds: (mark, placed) => placed && mark === k,
      shown: own.includes(k),
    })),
  );
  return (ledger) => own.map((k) => ({ quota: names[k], admitted: read(ledger)[k] }));
}

/** Lays out who crosses the pass mark of each predicted score. */
export function layOutPassMarks(layout: Layout, policy: number): Reader<PassMarkFigures[]> {
  const readers = layout.findings.runs[policy].predicted.flatMap(({ column, pass }) => {
    if (!pass) return [];
    const passes = (mark: number): boolean => (mark & PASSES) > 0;
    const read = layout.marks(`pass mark ${column}`, policy, { values: pass.marks, levels: 6 }, [
      { holds: passes, shown: true },
      { holds: (mark) => mark === (PASSES | REALLY_FAILED), shown: true },
      { holds: (mark) => mark === REALLY_PASSED, shown: true },
      { holds: (mark) => passes(mark) && mark !== (PASSES | REALLY_FAILED) },
      { holds: (mark) => !passes(mark) && mark !== REALLY_PASSED },
    ]);
    return [{ column, pass, read }];
  });
  return (ledger) =>
    readers.map(({ column, pass: { passMark, compared }, read }) => {
      const [passing, newlyPassing, newlyFailing] = read(ledger);
      return {
        column,
        passMark,
        passing,
        ...(compared && { crossing: { newlyPassing, newlyFailing } }),
      };
    });
}

/** Lays out how far the baseline reproduces the real offers. */
export function layOutOfficial(layout: Layout): Reader<{ official?: OfficialAgreement }> {
  const { official, runs } = layout.findings;
  if (!official) return () => ({});
  const [NONE, ELSEWHERE, SAME] = [0, 1, 2];
  const ours = runs[0].matching.program;
  const values = official.map((p, a) => (p < 0 ? NONE : p === ours[a] ? SAME : ELSEWHERE));
  const reproduced = (mark: number, placed: boolean): boolean => placed && mark === SAME;
  const read = layout.marks("official", 0, { values, levels: 3 }, [
    { holds: (mark) => mark !== NONE, shown: true },
    { holds: reproduced, shown: true },
    { holds: (mark) => mark === NONE },
    { holds: (mark, placed) => mark !== NONE && !reproduced(mark, placed) },
    { holds: (mark, placed) => placed && mark !== SAME },
    // With everyone placed or everyone offered a place, these follow too.
    { holds: (mark, placed) => placed && mark === ELSEWHERE },
  ]);
  return (ledger) => {
    const [offers, same] = read(ledger);
    return { official: { offers, reproduced: same } };
  };
}

/** Lays out how many of each outcome's predictions are extrapolated. */
export function layOutOutcomes(layout: Layout): Reader<StudyOutcome[]> {
  const readers = layout.findings.outcomes.map(({ name, outside }) =>
    outside?.map((flags, policy) => layout.flagged(`outside ${name}`, policy, flags)),
  );
  return (ledger) =>
    layout.findings.outcomes.map(({ name, better }, o) => ({
      name,
      better,
      extrapolated: readers[o]?.map((read) => read(ledger)) ?? null,
    }));
}
