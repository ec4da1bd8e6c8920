import {
  type Closeness,
  type PolicyFidelity,
  type SyntheticAssessment,
  toTable,
  type TransferScore,
} from "@adm/core";
import { formatNumber, plural, Printable } from "@adm/core/authoring";

/** The result of `assessSynthetic`. `renderAssessment` in @adm/report shows it as a page. */
export class Assessment extends Printable implements SyntheticAssessment {
  declare readonly rowCounts: SyntheticAssessment["rowCounts"];
  declare readonly columnShapes: number;
  declare readonly pairTrends: number;
  declare readonly columns: SyntheticAssessment["columns"];
  declare readonly distributions: SyntheticAssessment["distributions"];
  declare readonly pairs: SyntheticAssessment["pairs"];
  declare readonly detection: number;
  declare readonly transfer?: TransferScore;
  declare readonly closeness: Closeness;
  declare readonly policies?: PolicyFidelity;
  declare readonly ids: readonly string[];

  /** @internal */
  constructor(findings: Omit<SyntheticAssessment, "measures">) {
    super();
    Object.assign(this, findings);
  }

  get measures(): SyntheticAssessment["measures"] {
    const { transfer, closeness, policies } = this;
    const rows: [string, number | undefined, number | undefined][] = [
      ["Column shapes", this.columnShapes, 1],
      ["Pair trends", this.pairTrends, 1],
      ["Detection (AUC)", this.detection, 0.5],
      [
        `Predicting ${transfer?.target} (${transfer?.measure === "r2" ? "R²" : "AUC"})`,
        transfer?.generated,
        transfer?.real,
      ],
      ["Copies of training rows", closeness.copies, closeness.holdoutCopies],
      ["Nearer to training than holdout", closeness.nearerTraining, 0.5],
      ["Largest gap in a policy's share", policies?.largestGap, 0],
      ["Clear effects with the same sign", policies?.sameSign, policies?.clearEffects],
    ];
    return toTable(
      rows
        .filter(([, value]) => value !== undefined)
        .map(([measure, value, ideal]) => ({ measure, value, ideal })),
    );
  }

  override toString(): string {
    const { real, generated, holdout } = this.rowCounts;
    const worst = this.columns.toRows().reduce((a, b) => (b.score < a.score ? b : a));
    return [
      `${plural(generated, "generated row")} against ${plural(real, "real row")}, and ${plural(holdout, "held-out row")}`,
      this.measures,
      `Weakest column: ${worst.column} (${formatNumber(worst.score, 3)})`,
      ...(this.ids.length > 0 ? [`Left out as ids: ${this.ids.join(", ")}`] : []),
    ].join("\n");
  }
}
