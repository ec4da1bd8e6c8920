import {
  AdmError,
  type AnyRow,
  type Column,
  createRandom,
  type SampleOptions,
  type Saved,
  type Synthesizer,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  idColumn,
  labelColumn,
  numberColumn,
  numbered,
  optionsSchema,
  plural,
  Printable,
  quote,
  seedOption,
  tableOfRows,
  wholeNumber,
  withColumn,
} from "@adm/core/authoring";
import { runningTotals } from "@adm/core/numeric";
import * as v from "valibot";
import type { Cohort } from "../cohort/cohort";
import { ID_PREFIX } from "../layout/roles";
import { pairsOf } from "../lists/lists";
import { describePrivacy, type Guarantee, warningLines } from "../privacy/noise-budget";
import { CLUSTER, ENROLLED, LIST_LENGTH } from "../lists/generated";
import { generateLatent, type LatentModel } from "../latent-population/latent-model";
import { generateMarginal, type MarginalModel } from "../private-population/marginal-model";
import { readPrograms } from "../lists/read-cohort";
import { saveCounted } from "../synthesizer/saving";
import { TableSynthesizer } from "../synthesizer/table-synthesizer";

export const SAVED_KIND = "population";
const MOST_APPLICANTS = 5_000_000;

/** Options of {@link Population.sample}. `where` is a condition on the applicants' attributes. */
export interface PopulationSampleOptions extends SampleOptions {
  /** `"scaled"`, the default, gives the programs as many seats per applicant as they had; `"same"` keeps their seats. */
  readonly seats?: "scaled" | "same";
}

/** A generated cohort, ready for `createMarket` and `comparePolicies`. */
export interface SampledCohort extends Cohort {
  /**
   * If outcomes were fitted, a row for every application: `applicant`, `program`, and how they would
   * fare there. Any placement's outcomes can be looked up in it.
   */
  readonly outcomes?: Table<{ applicant: string; program: string } & AnyRow>;
}

/** What a population is made of. */
export interface PopulationParts {
  readonly synthesizer: Synthesizer;
  readonly model: LatentModel | MarginalModel;
  readonly programs: Table;
  readonly size: number;
  readonly privacy: Guarantee | "none";
}

/** A fitted generator of whole cohorts. Make one with `fitPopulation` or `loadPopulation`. */
export class Population extends Printable {
  /** The guarantee and what it was spent on, or `"none"`: there is no formal guarantee. */
  readonly privacy: Guarantee | "none";
  /** The number of applicants fitted, with noise where the fit is private. */
  readonly size: number;

  /** @internal */
  constructor(private readonly parts: PopulationParts) {
    super();
    this.privacy = parts.privacy;
    this.size = parts.size;
  }

  /**
   * The types of applicant that the lists show: each `cluster`, its `share` of the applicants, and its
   * `favorites`, the programs that it lists most. A private population has none.
   */
  get clusters(): Table<{ cluster: number; share: number; favorites: string | null }> {
    const { model, programs } = this.parts;
    const { ids } = readPrograms(programs);
    const rows =
      model.kind === "latent"
        ? model.components.map(({ weight }, k) => {
            const favorites =
              Array.from(model.favorites[k] ?? [], (j) => ids[j]).join(", ") || null;
            return { cluster: k + 1, share: weight, favorites };
          })
        : [];
    return tableOfRows(["cluster", "share", "favorites"], rows);
  }

  /**
   * Generates `n` applicants with new ids, their ranked lists, and their outcomes. It holds one
   * applicant's utilities at a time, and spends no privacy budget.
   *
   * @example
   * const market = createMarket(population.sample(180_000, { seed: 7 }));
   */
  sample(n: number, options: PopulationSampleOptions = {}): SampledCohort {
    checked(wholeNumber(0, MOST_APPLICANTS), n, "sample, n");
    const schema = optionsSchema({
      seed: seedOption(),
      where: v.optional(v.unknown()),
      seats: v.optional(v.picklist(["scaled", "same"]), "scaled"),
    });
    const { seed, seats } = checked(schema, options, "sample");
    const { synthesizer, model, programs } = this.parts;
    const drawn = toTable(synthesizer.sample(n, { seed, where: options.where }), {
      name: "the synthesizer's sample",
    });
    if (drawn.rowCount !== n)
      throw new AdmError(
        "invalid-data",
        `sample: the synthesizer gave ${plural(drawn.rowCount, "row")}, where ${n} were asked for.`,
      );
    const random = createRandom(seed, "population sample");
    const generated =
      model.kind === "latent"
        ? generateLatent(
            model,
            drawn,
            programs,
            random,
            Object.keys(options.where ?? {}).length > 0 ? undefined : n / this.size,
          )
        : generateMarginal(model, drawn, random);

    const ids = numbered(ID_PREFIX, n);
    const { applicant, program, position } = pairsOf(generated.lists);
    const keys: [string, Column][] = [
      ["applicant", labelColumn(applicant, ids)],
      ["program", labelColumn(program, readPrograms(programs).ids)],
    ];
    const attributes = [...drawn.columns].filter(
      ([name]) => ![LIST_LENGTH, CLUSTER, ENROLLED].includes(name),
    );
    return {
      applicants: new Table([["applicant", idColumn(ids)], ...attributes], { name: "applicants" }),
      programs: seats === "same" ? programs : withScaledSeats(programs, n / this.size),
      applications: new Table(
        [...keys, ["rank", numberColumn(position.map((at) => at + 1))], ...generated.applications],
        { name: "applications" },
      ),
      ...(generated.outcomes.length > 0 && {
        outcomes: new Table([...keys, ...generated.outcomes], {
          name: "outcomes",
        }) as SampledCohort["outcomes"],
      }),
    };
  }

  /** Plain JSON for `loadPopulation`. It holds the programs, and no id, row or vector of any applicant. */
  toJSON(): Saved {
    const synthesizer = (this.parts.synthesizer as { toJSON?: () => Partial<Saved> }).toJSON?.();
    if (typeof synthesizer?.kind === "string")
      return saveCounted(SAVED_KIND, { ...this.parts, synthesizer });
    const message =
      "This population cannot be saved: its synthesizer needs a toJSON() that returns save(kind, formatVersion, content).";
    throw new AdmError("invalid-option", message);
  }

  override toString(): string {
    const { model, programs, synthesizer, privacy } = this.parts;
    const names = (columns: readonly { name: string }[]): string =>
      columns.map(({ name }) => name).join(", ") || "none";
    return [
      `Population of ${privacy === "none" ? "" : "about "}${plural(this.size, "applicant")} and ${plural(programs.rowCount, "program")}, ${describePrivacy(privacy)}`,
      ...warningLines(privacy),
      `Applicants: ${synthesizer instanceof TableSynthesizer ? synthesizer.method : "your own synthesizer"}`,
      model.kind === "latent"
        ? `Lists: ranking machine with ${plural(model.ranker.factors, "factor")}, in ${plural(model.components.length, "cluster")}`
        : "Lists: noisy marginals",
      ...(model.kind === "latent" ? model.restrictions : []).map(
        ({ column, by }) =>
          `Lists keep to the pairs of the applicant's ${quote(column)} and the program's ${quote(by)} that occur`,
      ),
      `Columns of applications: ${names(model.kind === "marginal" && model.score ? [model.score, ...model.applications] : model.applications)}`,
      `Outcomes: ${names(model.outcomes)}`,
    ].join("\n");
  }
}

/** Rounding running totals keeps the sum right, where rounding each small program would not. */
function withScaledSeats(programs: Table, scale: number): Table {
  const { seats, seatsColumn } = readPrograms(programs);
  const upTo = runningTotals(seats).map((total) => Math.round(total * scale));
  return withColumn(
    programs,
    seatsColumn,
    numberColumn(upTo.map((total, j) => total - (upTo[j - 1] ?? 0))),
  );
}
