import type { Cell } from "@adm/core";
import type { VNode } from "preact";
import type { PolicyFigures, Rows } from "../worker/comparison";
import { Grid, percent, programLabel, text } from "./parts";

/** A policy's figures beside the baseline's. */
export interface Pair {
  readonly baseline: PolicyFigures;
  readonly policy: PolicyFigures;
}

function whom({ grouping, level }: Rows[number]): string {
  return grouping == null ? "Everyone" : `${grouping}: ${level}`;
}

export function TotalsTable({ figures }: { figures: readonly PolicyFigures[] }): VNode {
  const rows = figures.map(({ name, everyone }, k) => [
    name,
    text(everyone.placed),
    text(everyone.firstChoice),
    ...[everyone.losers, everyone.winners].map((people) => text(k === 0 ? null : people)),
  ]);
  return (
    <Grid
      caption="All policies"
      headers={["Policy", "Placed", "First choice", "Do worse", "Do better"]}
      rows={rows}
    />
  );
}

export function GroupTable({ baseline, policy }: Pair): VNode {
  const before = [baseline.everyone, ...baseline.groups];
  const after = [policy.everyone, ...policy.groups];
  const shares = after.map(({ losers, winners, applicants }) =>
    [losers, winners].map((people) => Number(people) / Number(applicants)),
  );
  const reach = shares.flat().reduce((most, share) => Math.max(most, share), 0.01);
  const rows = after.map((row, i) => [
    whom(row),
    text(row.applicants),
    ...shares[i].map((share, side) => (
      <span
        class={side === 0 ? "bar worse" : "bar better"}
        style={{ "--share": percent(share / reach) }}
      >
        {percent(share)}
      </span>
    )),
    ...["placedShare", "firstChoiceShare"].map(
      (share) => `${percent(before[i][share])} → ${percent(row[share])}`,
    ),
  ]);
  const headers = ["Group", "People", "Do worse", "Do better", "Placed", "First choice"];
  return (
    <Grid caption={`Winners and losers under “${policy.name}”`} headers={headers} rows={rows} />
  );
}

function cutoffWords(cutoff: Cell, tier: Cell | undefined): string {
  return tier ? `${text(cutoff)} (tier: ${tier})` : text(cutoff);
}

export function ProgramTable({ policy }: Pair): VNode {
  if (policy.programs.length === 0) return <p>No program’s intake changes.</p>;
  const rows = policy.programs.map((row) => [
    programLabel(row),
    text(row.seats),
    text(row.entered),
    text(row.left),
    `${cutoffWords(row.cutoffBefore, row.tierBefore)} → ${cutoffWords(row.cutoff, row.tier)}`,
  ]);
  return (
    <>
      <Grid
        caption="Programs whose intake changes most"
        headers={["Program", "Seats", "Enter", "Leave", "Cutoff"]}
        rows={rows}
      />
      <p class="hint">
        The cutoff is the score of the last admitted to the open seats. A dash means that there is
        none.
      </p>
    </>
  );
}

const MEASURES = {
  netWinners: "Winners less losers",
  placed: "Placed",
  firstChoice: "First choice",
};

function signed(people: Cell): string {
  return Number(people).toLocaleString("en-US", {
    signDisplay: "exceptZero",
    maximumFractionDigits: 0,
  });
}

export function IntervalTable({ policy }: Pair): VNode {
  const effects = new Map(policy.effects.map((row) => [`${row.measure} ${whom(row)}`, row]));
  const rows = [policy.everyone, ...policy.groups].map((group) => [
    whom(group),
    ...Object.keys(MEASURES).map((measure) => {
      const effect = effects.get(`${measure} ${whom(group)}`);
      return effect
        ? `${signed(effect.estimate)} (${signed(Math.floor(Number(effect.lower)))} to ${signed(Math.ceil(Number(effect.upper)))})`
        : "–";
    }),
  ]);
  return (
    <>
      <Grid
        caption="Changes in people, with their intervals"
        headers={["Group", ...Object.values(MEASURES)]}
        rows={rows}
      />
      <p class="hint">
        An interval says where the change falls for similar cohorts with other lotteries. If it
        includes 0, the change could be chance.
      </p>
    </>
  );
}
