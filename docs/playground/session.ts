// The work behind the page. It runs in a worker, and holds the cohort so that an edit only matches again.
import { AdmError, type Cell, type Table, toCsv } from "@adm/core";
import {
  comparePolicies,
  type ComparePoliciesOptions,
  type Policy,
  prepareCohort,
  type PreparedCohort,
  readStudyFiles,
  type Study,
} from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const SHOWN_CUTOFFS = 10;

/** The form's fields as typed. An empty one sets nothing. */
export interface Edit {
  readonly before: string;
  readonly score: string;
  readonly eligibility: string;
  readonly listCap: string;
}

/** What the page shows of a cohort before any edit. */
export interface Opened {
  readonly edit: Edit;
  readonly columns: readonly string[];
  readonly firstApplicant: string;
}

export type Rows = readonly Readonly<Record<string, Cell>>[];

/** Each table has a row for the rule of today and one for the new rule. */
export interface Comparison {
  readonly totals: Rows;
  readonly groups: Rows;
  /** The programs whose intake changes most, under the new rule. */
  readonly programs: Rows;
}

const STARTING_RULES = {
  catalonia: ["0.6 * gpa + 0.4 * exam", "0.9 * gpa + 0.1 * exam"],
  norway: ["10 * gpa + sciencePoints", '10 * gpa + sciencePoints + 2 * (income == "low")'],
  iran: ["0.2 * gpa + 0.8 * exam", "0.6 * gpa + 0.4 * exam"],
} as const;

export type Preset = keyof typeof STARTING_RULES;

export class Session {
  private opened?: {
    readonly cohort: PreparedCohort;
    readonly options: ComparePoliciesOptions;
    readonly title?: string;
  };
  private last?: Study;

  openPreset(preset: Preset): Opened {
    const { applicants, programs, applications } = generateCohort({ preset });
    const [today, proposed] = STARTING_RULES[preset].map((score) => ({ score }));
    const options = {
      policies: { today, proposed },
      groups: ["gender", "income"],
      generated: true,
    };
    return this.open(prepareCohort({ applicants, programs, applications }), options);
  }

  async openFiles(files: readonly File[]): Promise<Opened> {
    this.opened = this.last = undefined;
    const { cohort, options, title } = await readStudyFiles(
      Object.fromEntries(files.map((file) => [file.name, file])),
    );
    return this.open(prepareCohort(cohort), { ...options, replicates: 0 }, title);
  }

  private open(cohort: PreparedCohort, options: ComparePoliciesOptions, title?: string): Opened {
    this.opened = { cohort, options, title };
    const [today, proposed] = this.policies();
    const { score = "", eligibility = "", listCap = "" } = proposed;
    const names = Object.values(cohort.tables).flatMap((table: Table) => table.columnNames);
    const edit = { before: today.score ?? "", score, eligibility, listCap: String(listCap) };
    return { edit, columns: [...new Set(names)], firstApplicant: cohort.market.applicantIds[0] };
  }

  /** The first two policies of the cohort's own options, to which edits apply. */
  private policies(): [Policy, Policy] {
    const [today = {}, proposed = today] = Object.values(this.opened?.options.policies ?? {});
    return [today, proposed];
  }

  async compare(edit: Edit): Promise<Comparison> {
    if (!this.opened) throw new AdmError("invalid-data", "Choose a cohort first.");
    this.last = undefined;
    const [today, proposed] = this.policies();
    const [before, score, eligibility] = [edit.before, edit.score, edit.eligibility].map(
      (text) => text.trim() || undefined,
    );
    const listCap = edit.listCap === "" ? undefined : Number(edit.listCap);
    const policies = {
      today: { ...today, score: before },
      "new rule": { ...proposed, score, eligibility, listCap },
    };
    const study = (this.last = await comparePolicies(this.opened.cohort, {
      ...this.opened.options,
      policies,
    }));
    const changed = study.programs.toRows().filter(({ entered, left }) => entered || left);
    changed.sort((a, b) => Number(b.entered) + Number(b.left) - Number(a.entered) - Number(a.left));
    return {
      totals: study.totals.toRows(),
      groups: study.groups.toRows(),
      programs: changed.slice(0, SHOWN_CUTOFFS),
    };
  }

  private get study(): Study {
    if (!this.last) throw new AdmError("invalid-data", "There is no result yet.");
    return this.last;
  }

  /** Why an applicant got each choice or not, today and under the new rule. */
  explain(applicant: string): Rows[] {
    return ["today", "new rule"].map((policy) =>
      this.study.matching(policy).explain(applicant).toRows(),
    );
  }

  async report(): Promise<string> {
    const { renderReport } = await import("@adm/report");
    return renderReport(this.study, { title: this.opened?.title });
  }

  placements(): string {
    return toCsv(this.study.placements);
  }
}
