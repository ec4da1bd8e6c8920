// The work behind the page. It runs in a worker, and holds the cohort so that an edit only matches again.
import { AdmError, type Progress } from "@adm/core";
import { webWorkers } from "@adm/core/web-workers";
import {
  comparePolicies,
  type ComparePoliciesOptions,
  parseSettings,
  prepareCohort,
  type PreparedCohort,
  type Study,
} from "@adm/simulate";
import { type Explanation, explainApplicant } from "../../results/explanations";
import { FILE_NAMES } from "../../results/names";
import { faultsByPolicy } from "../../results/policy-faults";
import type { ResultFile } from "../../results/result-files";
import { threadsPay } from "../../results/threads-pay";
import type { JsonObject } from "../json";
import type { Preset } from "../presets";
import { comparisonOf, type PolicyFigures, type Rows } from "./comparison";
import { type Reading, readRound, type Round } from "./reading";
import { type RoundInfo, roundInfo } from "./round-info";

/** The figures of every policy, or the faults that prevent them. */
export interface Outcome {
  readonly figures?: readonly PolicyFigures[];
  readonly faults: readonly { readonly policy?: string; readonly message: string }[];
}

/** The files that the worker makes. */
export type Download = "report" | "internalReport" | "workbook" | "placements";

interface Compared {
  readonly cohort: PreparedCohort;
  readonly options: ComparePoliciesOptions;
  readonly title?: string;
  study: Study;
}

export class Session {
  private round?: Round;
  private last?: Compared;
  private intervals?: AbortController;
  private readonly pool = webWorkers(
    () => new Worker(new URL("./task-worker.js", self.location.href), { type: "module" }),
  );

  async openPreset(preset: Preset): Promise<RoundInfo> {
    const { generateCohort } = await import("@adm/synth");
    const { applicants, programs, applications } = generateCohort({ preset });
    const cohort = prepareCohort({ applicants, programs, applications });
    const options = { groups: ["gender", "income"], generated: true };
    this.round = { cohort, options };
    return roundInfo(cohort, options.groups);
  }

  /** Reads files with the keys of policies.json that say how. If they hold a fault, the round stays as it is. */
  async openFiles(files: readonly File[], how: JsonObject): Promise<[Reading, RoundInfo?]> {
    const { reading, round } = await readRound(files, how);
    if (!round) return [reading];
    this.round = round;
    return [reading, roundInfo(round.cohort, round.options.groups)];
  }

  /** Reads a policies.json as the command does. */
  async parse(file: File): Promise<JsonObject> {
    return { ...parseSettings(await file.arrayBuffer(), file.name) };
  }

  /** Compares the policies of a policies.json that has no keys for reading files. Intervals wait for `runIntervals`. */
  async compare(text: string): Promise<Outcome> {
    this.cancel();
    this.last = undefined;
    if (!this.round) return { faults: [] };
    const { cohort } = this.round;
    const { title, ...given } = parseSettings(text, FILE_NAMES.policies);
    const options = { ...this.round.options, ...given } as ComparePoliciesOptions;
    try {
      const study = await comparePolicies(cohort, { ...options, replicates: 0 });
      // The baseline alone runs no replicates, but has their number checked.
      const [baseline] = Object.entries(options.policies);
      const { replicates, seed } = options;
      await comparePolicies(cohort, { replicates, seed, policies: Object.fromEntries([baseline]) });
      this.last = { cohort, options, title, study };
      return { figures: comparisonOf(study), faults: [] };
    } catch (error) {
      if (!(error instanceof AdmError)) throw error;
      const faults = await faultsByPolicy(cohort, options);
      if (faults.length === 0) faults.push({ error });
      return { faults: faults.map(({ policy, error }) => ({ policy, message: error.message })) };
    }
  }

  private get compared(): Compared {
    if (!this.last) throw new AdmError("invalid-data", "There is no result yet.");
    return this.last;
  }

  /** Runs the last comparison again with its replicates. Undefined means that it was cancelled. */
  async runIntervals(onProgress: (progress: Progress) => void): Promise<Outcome | undefined> {
    const { compared } = this;
    const { cohort, options } = compared;
    this.cancel();
    this.intervals = new AbortController();
    const { signal } = this.intervals;
    const executor = threadsPay(cohort, options) ? this.pool : undefined;
    try {
      compared.study = await comparePolicies(cohort, {
        ...options,
        executor,
        signal,
        onProgress: (progress) => void onProgress(progress),
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return signal.aborted ? undefined : { figures: comparisonOf(compared.study), faults: [] };
  }

  cancel(): void {
    this.intervals?.abort();
  }

  /** How well the baseline agrees with any official offers, and what the report would warn of. */
  async notes(): Promise<string[]> {
    const { study, options } = this.compared;
    const { headline } = await import("@adm/report/study");
    const agreement = options.official ? headline(study, { audience: "internal" }).slice(0, 1) : [];
    const notices = study.internal.notices.filter(({ kind }) => kind !== "generated");
    return [...agreement, ...notices.map(({ text }) => text)];
  }

  explain(applicant: string): Explanation<Rows>[] {
    return explainApplicant(this.compared.study, applicant).map((each) => ({
      ...each,
      choices: each.choices.toRows(),
    }));
  }

  /** The files of one download, each with anything that the user should be told. */
  async download(
    which: Download,
    locale?: string,
  ): Promise<{ name: string; blob: Blob; note?: string }[]> {
    const { study, title } = this.compared;
    const files: ResultFile[] =
      which === "workbook"
        ? (await import("../../results/workbook")).workbookFiles(study, title)
        : (await import("../../results/result-files"))
            .resultFiles(study, { title, locale })
            .filter(({ name }) => name === FILE_NAMES[which]);
    return files.map(({ name, pieces, note }) => ({ name, blob: new Blob([...pieces()]), note }));
  }
}
