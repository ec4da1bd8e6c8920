import { resolveReference } from "../execution/reference";
import type { Estimates, FitOptions, Learner } from "../interfaces/model";
import { type Data, toTable } from "../table/data";
import { take } from "../table/verbs";
import { type Check, check, ensure, ensureSameNumbers, lazily, type Subject } from "./check";
import { ensureUnchanged, type ModelCheckOptions, modelChecks } from "./model-checks";

/** Options of {@link learnerChecks}. `data` also holds the outcome, and three quarters of it must suffice to fit. */
export interface LearnerCheckOptions extends ModelCheckOptions {
  /** False for a learner that draws rows at random, where a weight of 2 is like two rows only on average. */
  readonly exactWeights?: boolean;
}

/**
 * The promises of the `Learner` interface that bootstraps and cross-validation rely on, followed by
 * the `modelChecks` of what it fits.
 *
 * @example
 * for (const { name, run } of learnerChecks(myLearner, { data })) it(name, run);
 */
export function learnerChecks(subject: Subject<Learner>, options: LearnerCheckOptions): Check[] {
  const { exactWeights = true, tolerance = 1e-7 } = options;
  const table = toTable(options.data);
  const get = lazily(subject);
  const predictions = async (
    data: Data,
    fit: FitOptions = {},
    learner?: Learner,
  ): Promise<Float64Array> => {
    const model = await (learner ?? (await get())).fit(data, { seed: 1, ...fit });
    return model.predict(table);
  };
  const weightsBy = (weightOf: (row: number) => number): Float64Array =>
    Float64Array.from({ length: table.rowCount }, (_, row) => weightOf(row));
  const ensureLikeCopies = async (weights: Float64Array, what: string): Promise<void> => {
    const rows = [...weights].flatMap((weight, row) => new Array<number>(weight).fill(row));
    const expected = await predictions(take(table, rows));
    ensureSameNumbers(await predictions(table, { weights }), expected, what, tolerance);
  };
  const checks = [
    check("fits the same model from the same seed, whatever it fitted between", async () => {
      const model = await (await get()).fit(table, { seed: 1 });
      const expected = model.predict(table);
      await predictions(table, { seed: 2, weights: weightsBy((row) => 1 + (row % 3)) });
      ensureSameNumbers(model.predict(table), expected, "The first model after a later fit");
      ensureSameNumbers(await predictions(table), expected, "A second fit");
    }),
    check("fits a table and row objects alike", async () => {
      ensureSameNumbers(
        await predictions(table.toRows()),
        await predictions(table),
        "Row objects",
        tolerance,
      );
    }),
    check("leaves the data and the weights unchanged", async () => {
      const weights = weightsBy((row) => 1 + (row % 3));
      const given = weights.slice();
      await ensureUnchanged(table, (copy) => predictions(copy, { weights: given }));
      ensureSameNumbers(given, weights, "The weights afterward");
    }),
    check("leaves out rows of weight 0", () =>
      ensureLikeCopies(
        weightsBy((row) => Number(row % 4 !== 1)),
        "With weights of 0",
      ),
    ),
    check(exactWeights ? "counts a weight of 2 as two rows" : "heeds weights", async () => {
      const weights = weightsBy((row) => (row % 3 === 0 ? 2 : 1));
      if (exactWeights) return ensureLikeCopies(weights, "With weights of 2");
      const [plain, weighted] = [await predictions(table), await predictions(table, { weights })];
      ensure(
        weighted.some((value, row) => value !== plain[row]),
        "The weights changed nothing.",
      );
    }),
    check("refits by its faster way as it does through weights", async () => {
      const learner = await get();
      const codes = Int32Array.from({ length: table.rowCount }, (_, row) => row);
      const counts = weightsBy((row) => 1 + (row % 3));
      const resampling = { table, clusters: { codes, count: codes.length }, test: table };
      const quick = learner.prepareRefit?.(resampling)?.(counts, counts);
      if (!quick) return;
      const model = await learner.fit(table, { seed: 1, weights: counts });
      const slow = Object.entries((model as Partial<Estimates>).coefficients ?? {});
      const found = slow.map(([term]) => quick.coefficients.get(term) ?? NaN);
      ensureSameNumbers(
        found,
        slow.map(([, value]) => value),
        "The coefficients",
        tolerance,
      );
      ensureSameNumbers(quick.predicted ?? [], model.predict(table), "The predictions", tolerance);
    }),
    check("travels to a worker by its declared reference", async () => {
      const { reference } = await get();
      if (!reference) return;
      const copy = await resolveReference<Learner>(structuredClone(reference));
      const what = "The learner behind the reference";
      ensureSameNumbers(await predictions(table, {}, copy), await predictions(table), what);
    }),
  ];
  const fitted = modelChecks(async () => (await get()).fit(table, { seed: 1 }), options);
  return [...checks, ...fitted.map(({ name, run }) => ({ name: `its model ${name}`, run }))];
}
