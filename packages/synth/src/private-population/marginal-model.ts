import type { Column, Random, Table } from "@adm/core";
import { finiteArray, finiteNumber, gather, takeColumn, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import {
  encodeFeatures,
  type Feature,
  featuresSchema,
  takeTerm,
  widthOf,
} from "../factorization/features";
import { type Lists, type Pairs, pairsOf, sortByUtility } from "../lists/lists";
import {
  type AdditiveColumn,
  additiveSchema,
  BANDS,
  drawAdditive,
  type Levelled,
} from "./additive-column";
import { emptyLists, type Generated, normals } from "../lists/generated";
import { type ChoiceModel, choiceModelSchema, Chooser, fitsTerms } from "./marginal-lists";
import { relatedLuck } from "./shared-luck";

/** A population learned from noisy marginals. */
export interface MarginalModel {
  readonly kind: "marginal";
  /** Each gives levels or bands. */
  readonly applicantFeatures: readonly Feature[];
  /** The programs' public attributes, and how selective each is. No code is negative. */
  readonly programTerms: readonly Levelled[];
  /** An applicant's score at their first choice. */
  readonly score?: AdditiveColumn;
  /** The share of that score's luck that they have at other programs too. At 1, the default, it is the same score. */
  readonly sharedLuck?: number;
  /** The first choice, and the later ones, which also depend on the first one's terms. */
  readonly first: ChoiceModel;
  readonly later: ChoiceModel;
  /** The log of each program's first choices over its later ones, by which the later are ordered. */
  readonly order: Float64Array;
  readonly applications: readonly AdditiveColumn[];
  readonly outcomes: readonly AdditiveColumn[];
}

/** Terms for the given rows. */
export function takeTerms(terms: readonly Levelled[], rows: Int32Array): Levelled[] {
  return terms.map((term) => takeTerm(term, rows) as Levelled);
}

/** The terms of pairs: those of the applicant, then those of the program. */
export function pairTerms(
  people: readonly Levelled[],
  programs: readonly Levelled[],
  pairs: Omit<Pairs, "position">,
): Levelled[] {
  return [...takeTerms(people, pairs.applicant), ...takeTerms(programs, pairs.program)];
}

/** The first choice of each of `count` people. */
export function drawFirst(
  model: ChoiceModel,
  people: readonly Levelled[],
  programs: readonly Levelled[],
  count: number,
  random: Random,
): Int32Array {
  const chooser = new Chooser(model, programs);
  const first = new Int32Array(count);
  for (let i = 0; i < count; i++) chooser.fill(people, i).draw(random, first, i, i + 1);
  return first;
}

/** Fills empty lists, given each person's first choice. */
export function drawLater(
  { start, program }: Lists,
  first: Int32Array,
  model: ChoiceModel,
  people: readonly Levelled[],
  programs: readonly Levelled[],
  random: Random,
): void {
  const chooser = new Chooser(model, programs);
  const terms = [...people, ...takeTerms(programs, first)];
  for (let i = 0; i < first.length; i++) {
    if (start[i] < start[i + 1]) program[start[i]] = first[i];
    if (start[i] + 1 < start[i + 1])
      chooser.fill(terms, i, first[i]).draw(random, program, start[i] + 1, start[i + 1]);
  }
}

function orderLater({ start, program }: Lists, order: Float64Array, random: Random): void {
  const utility = new Float64Array(order.length);
  for (let i = 0; i + 1 < start.length; i++) {
    for (let at = start[i] + 1; at < start[i + 1]; at++)
      utility[at - start[i] - 1] = order[program[at]] + random.gumbel();
    sortByUtility(program, utility, start[i] + 1, start[i + 1]);
  }
}

/** Columns in turn, each of which sees the bands of those before it. */
function drawChain(
  models: readonly AdditiveColumn[],
  terms: readonly Levelled[],
  luck: () => Float64Array,
  random: Random,
): [string, Column][] {
  const known = [...terms];
  return models.map((model) => {
    const { column, bands } = drawAdditive(model, known, luck(), random);
    known.push(bands);
    return [model.name, column];
  });
}

/** The lists and columns of generated applicants, each of whom came with a list length. */
export function generateMarginal(
  model: MarginalModel,
  applicants: Table,
  random: Random,
): Generated {
  const { programTerms, first, later } = model;
  const count = applicants.rowCount;
  const people = encodeFeatures(model.applicantFeatures, applicants) as Levelled[];
  const luck = normals(model.score ? count : 0, random);
  const score = model.score && drawAdditive(model.score, people, luck, random);
  if (score) people.push(score.bands);
  const lists = emptyLists(applicants, first.base.length);
  drawLater(
    lists,
    drawFirst(first, people, programTerms, count, random),
    later,
    people,
    programTerms,
    random,
  );
  orderLater(lists, model.order, random);
  const pairs = pairsOf(lists);
  const terms =
    model.applications.length + model.outcomes.length > 0
      ? pairTerms(people, programTerms, pairs)
      : [];
  const applications = drawChain(
    model.applications,
    terms,
    () => normals(pairs.program.length, random),
    random,
  );
  if (score) {
    const { sharedLuck = 1 } = model;
    const [own, { applicant, position }] = [gather(luck, pairs.applicant), pairs];
    const apart = (): Column => {
      const lucks = relatedLuck(own, sharedLuck, random).map((each, c) =>
        position[c] > 0 ? each : own[c],
      );
      return drawAdditive(model.score!, takeTerms(people, applicant), lucks, random).column;
    };
    applications.unshift([
      model.score!.name,
      sharedLuck < 1 ? apart() : takeColumn(score.column, applicant),
    ]);
  }
  const personal = (): Float64Array => gather(normals(count, random), pairs.applicant);
  return { lists, applications, outcomes: drawChain(model.outcomes, terms, personal, random) };
}

export function marginalSchema(programs: number): v.GenericSchema<MarginalModel> {
  const model = v.object({
    kind: v.literal("marginal"),
    applicantFeatures: featuresSchema(),
    programTerms: v.array(v.object({ width: wholeNumber(1, 1000), codes: v.instance(Int32Array) })),
    score: v.optional(additiveSchema()),
    sharedLuck: v.optional(finiteNumber(0, 1)),
    first: choiceModelSchema(),
    later: choiceModelSchema(),
    order: finiteArray(),
    applications: v.array(additiveSchema()),
    outcomes: v.array(additiveSchema()),
  });
  const isCoherent = ({
    applicantFeatures,
    programTerms,
    score,
    first,
    later,
    applications,
    outcomes,
    order,
  }: MarginalModel): boolean => {
    const own = applicantFeatures.map(widthOf);
    const people = score ? [...own, BANDS] : own;
    const pairs = [...people, ...programTerms.map(({ width }) => width)];
    const isChain = (columns: readonly AdditiveColumn[], widths: number[]): boolean =>
      columns.every(
        ({ effects }, k) =>
          effects.length === widths.length + k &&
          effects.every(({ length }, t) => length === (widths[t] ?? BANDS)),
      );
    return (
      applicantFeatures.every((feature) => "levels" in feature || feature.edges) &&
      programTerms.every(
        ({ width, codes }) =>
          codes.length === programs && codes.every((code) => code >= 0 && code < width),
      ) &&
      order.length === programs &&
      fitsTerms(first, people, programTerms, programs) &&
      fitsTerms(later, pairs, programTerms, programs) &&
      isChain(score ? [score] : [], own) &&
      isChain(applications, pairs) &&
      isChain(outcomes, pairs)
    );
  };
  return v.pipe(
    model as v.GenericSchema<MarginalModel>,
    v.check(isCoherent, "its parts do not fit each other."),
  );
}
