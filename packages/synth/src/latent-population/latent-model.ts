import {
  codesIn,
  faultAt,
  faultError,
  finiteArray,
  finiteNumber,
  labelsOf,
  numbered,
  numbersOf,
} from "@adm/core/authoring";
import type { Column, Random, Table } from "@adm/core";
import * as v from "valibot";
import {
  encodeFeatures,
  type Feature,
  featuresSchema,
  type Term,
  widthOf,
} from "../factorization/features";
import { fitsWidths } from "../factorization/machine";
import { pairsOf } from "../lists/lists";
import { type Component, componentsSchema, Gaussian } from "../mixture/component";
import { fitsRanker, rankerSchema } from "../ranking/options";
import { featureVectors } from "../ranking/train-ranker";
import type { Ranker } from "../ranking/trainer";
import { factorColumns } from "../ranking/utilities";
import { Balance } from "./balance";
import { type ColumnModel, columnModelSchema, drawColumn, fitsSides } from "./column-model";
import { CLUSTER, emptyLists, type Generated, LIST_LENGTH, normals } from "../lists/generated";
import { type Demand, demandSchema, fitsDemand } from "./demand";
import { drawLists, ListDrawer, type Listing, type Order, ORDER_SLOPES } from "./latent-lists";
import { prioritiesOf, type PriorityModel, prioritySchema } from "./priority";
import { strengthsOf } from "./reach";
import { mayListIn, type Restriction, restrictionSchema } from "./restrictions";
import type { Sides } from "./stage";

/** A population learned without formal privacy. Nothing in it belongs to one person. */
export interface LatentModel extends Listing {
  readonly kind: "latent";
  readonly applicantFeatures: readonly Feature[];
  readonly programFeatures: readonly Feature[];
  readonly order: Order;
  /** Format 1 has no demand, and its lists are drawn independently. */
  readonly demand?: Demand;
  readonly priority?: PriorityModel;
  readonly restrictions: readonly Restriction[];
  /** For each type, the programs that its people list most. */
  readonly favorites: readonly Int32Array[];
  /** For each type, the Gaussian of a person's own taste vector, joined by their luck in each outcome. */
  readonly components: readonly Component[];
  readonly applications: readonly ColumnModel[];
  readonly outcomes: readonly ColumnModel[];
}

export function clusterLabels(count: number): string[] {
  return numbered("cluster ", count);
}

/** A draw from each person's component: their taste vectors, and a column for each other dimension. */
export function drawLatents(
  components: readonly Component[],
  cluster: Int32Array,
  factors: number,
  random: Random,
): { own: Float64Array; luck: Float64Array[] } {
  const gaussians = components.map((component) => new Gaussian(component));
  const point = components[0].mean.slice();
  const own = new Float64Array(cluster.length * factors);
  const luck = Array.from(point.subarray(factors), () => new Float64Array(cluster.length));
  for (let i = 0; i < cluster.length; i++) {
    gaussians[cluster[i]].draw(random, point);
    for (let f = 0; f < factors; f++) own[i * factors + f] = point[f];
    for (let k = 0; k < luck.length; k++) luck[k][i] = point[factors + k];
  }
  return { own, luck };
}

/** Outcomes also depend on the ranking machine's vectors, of the applicant and of the program. */
export function withTastes(sides: Sides, { factors, vectors }: Ranker, own: Float64Array): Sides {
  const terms = (all: Float64Array): Term[] =>
    factorColumns(all, factors).map((values) => ({ width: 1, values }));
  return {
    ...sides,
    applicants: [...sides.applicants, ...terms(own)],
    programs: [...sides.programs, ...terms(vectors)],
  };
}

export function sidesOf(
  model: Pick<LatentModel, "applicantFeatures" | "programFeatures">,
  applicants: Table,
  programs: Table,
): Sides {
  return {
    applicants: encodeFeatures(model.applicantFeatures, applicants),
    programs: encodeFeatures(model.programFeatures, programs),
    applicantCount: applicants.rowCount,
    programCount: programs.rowCount,
    lengths: numbersOf(applicants, LIST_LENGTH),
  };
}

/**
 * The lists and columns of generated applicants, each of whom came with a cluster and a list length. With
 * `scale`, their number over that of the real applicants, demand is kept in step with the real one.
 */
export function generateLatent(
  model: LatentModel,
  applicants: Table,
  programs: Table,
  random: Random,
  scale?: number,
): Generated {
  const { ranker, components } = model;
  const sides = sidesOf(model, applicants, programs);
  const cluster = codesIn(labelsOf(applicants, CLUSTER), clusterLabels(components.length));
  const stray = cluster.indexOf(-1);
  if (stray >= 0)
    throw faultError("invalid-data", [
      faultAt(applicants, CLUSTER, stray, "expected one of the labels that it was fitted on."),
    ]);
  const { own, luck } = drawLatents(components, cluster, ranker.factors, random);
  const lists = emptyLists(applicants, programs.rowCount);
  const explained = featureVectors(ranker, sides.applicants, applicants.rowCount);
  const strength = strengthsOf(model.reach.direction, explained);
  const { demand, priority } = model;
  const scoreLuck = priority && normals(applicants.rowCount, random);
  const priorities = scoreLuck
    ? prioritiesOf(priority, sides.applicants, scoreLuck)
    : new Float64Array(applicants.rowCount);
  const limits = {
    exact: !demand,
    mayList: mayListIn(model.restrictions, applicants),
    balance:
      demand && scale !== undefined
        ? new Balance(demand, { terms: sides.applicants, priorities }, ranker.biases, scale)
        : undefined,
  };
  drawLists(
    lists,
    new ListDrawer(model, model.order, { explained, own, strength }, random, limits),
  );
  const pairs = pairsOf(lists);
  const tasteful = withTastes(sides, ranker, own);
  return {
    lists,
    applications: model.applications.map((column): [string, Column] => [
      column.name,
      drawColumn(
        column,
        sides,
        pairs,
        random,
        column.name === priority?.column ? scoreLuck : undefined,
      ),
    ]),
    outcomes: model.outcomes.map((column, k): [string, Column] => [
      column.name,
      drawColumn(column, tasteful, pairs, random, luck[k]),
    ]),
  };
}

export function latentSchema(programs: number): v.GenericSchema<LatentModel> {
  const model = v.object({
    kind: v.literal("latent"),
    applicantFeatures: featuresSchema(),
    programFeatures: featuresSchema(),
    ranker: rankerSchema(),
    reach: v.object({ direction: finiteArray(), standing: finiteArray(), slopes: finiteArray() }),
    pulls: v.object({ explained: finiteNumber(), strength: finiteNumber(), lean: finiteNumber() }),
    order: finiteArray(),
    demand: v.optional(demandSchema()),
    priority: v.optional(prioritySchema()),
    restrictions: v.optional(v.array(restrictionSchema(programs)), []),
    favorites: v.optional(v.array(v.instance(Int32Array)), []),
    components: componentsSchema(),
    applications: v.array(columnModelSchema()),
    outcomes: v.array(columnModelSchema()),
  });
  const isCoherent = ({
    applicantFeatures,
    programFeatures,
    ranker,
    reach,
    order,
    demand,
    priority,
    favorites,
    components,
    applications,
    outcomes,
  }: LatentModel): boolean => {
    const widths = (tastes: number[]): number[] => [
      ...applicantFeatures.map(widthOf),
      ...tastes,
      ...programFeatures.map(widthOf),
      ...tastes,
      programs,
    ];
    return (
      fitsRanker(ranker, applicantFeatures, programs) &&
      reach.direction.length === ranker.factors + 1 &&
      reach.slopes.length === ranker.factors &&
      reach.standing.length === programs &&
      order.length === programs + ORDER_SLOPES &&
      (!demand ||
        fitsDemand(
          demand,
          programs,
          applicantFeatures.filter((each) => "levels" in each || each.edges).map(widthOf),
        )) &&
      (!priority || fitsWidths(priority.machine, applicantFeatures.map(widthOf))) &&
      favorites.length === (demand ? components.length : 0) &&
      favorites.every((some) => some.every((j) => j >= 0 && j < programs)) &&
      components[0].mean.length === ranker.factors + outcomes.length &&
      applications.every((column) => fitsSides(column, widths([]))) &&
      outcomes.every((column) =>
        fitsSides(column, widths(new Array<number>(ranker.factors).fill(1))),
      )
    );
  };
  return v.pipe(
    model as v.GenericSchema<LatentModel>,
    v.check(isCoherent, "its parts do not fit each other."),
  );
}
