import { type Data, toTable } from "@adm/core";
import { faultAt, Faults, groupRows, numbersOf, quote, rowNumber } from "@adm/core/authoring";
import {
  buildDesign,
  columnsIn,
  type Design,
  type FactorValues,
  type Frame,
} from "@adm/core/formula";
import { sequence } from "@adm/core/numeric";
import { valuesAt } from "../../allocation/market/market-tables";
import { rankedLists } from "../../allocation/market/ranked-lists";
import { isWhole } from "../../allocation/market/read-ids";
import type { Choices, ChoicesOptions } from "./choices";
import { centered, type ChoiceDesign, refuseTooManyTerms } from "./design";
import { parseExpression } from "./pair-space";

interface LongOptions extends ChoicesOptions {
  readonly person: string;
  readonly available?: string;
  /** Columns to read as well: each row's program, and each person's national rank. */
  readonly program?: string;
  readonly examRank?: string;
}

/** Each row is an option of one person, and its features are the formula's own columns. */
function rowDesign({ terms, blocks, rowCount }: Design, people: number): ChoiceDesign {
  const columns = sequence(terms.length);
  const links = blocks.map(() => [{ shift: 0, scale: 1, columns }]);
  return {
    terms,
    featureCount: terms.length,
    optionCount: rowCount + 1,
    blocks: blocks.map((block) => {
      const values = new Float64Array(rowCount + 1);
      if (block.values) values.set(block.values);
      else values.fill(1, 0, rowCount);
      const codes = block.codes && new Int32Array(rowCount + 1).fill(-1);
      codes?.set(block.codes as Int32Array);
      return centered({ offset: block.first, width: block.width, codes, values, moves: false });
    }),
    profile: new Int32Array(people),
    view: new Int32Array(people),
    links: () => links,
    load: () => undefined,
  };
}

function rankColumn({ formula }: Pick<Frame, "formula">): string {
  return [...columnsIn(formula.outcome.expression)][0];
}

/** Checks the ranks of all rows, leaves out the options not available, and gives each list's full length. */
function readRanks(
  frame: Frame,
  person: string,
  open?: Float64Array,
): { place: Int32Array; lengths: Map<string, number> } {
  const { table, y } = frame;
  const column = rankColumn(frame);
  const { codes, labels } = frame.categories.of(person);
  const faults = new Faults();
  for (let row = 0; row < y.length; row++) {
    const isListed = !Number.isNaN(y[row]);
    if (isListed && !isWhole(y[row], 1))
      faults.add(
        faultAt(
          table,
          column,
          row,
          `a rank is a whole number from 1, or blank if not listed, but this is ${y[row]}.`,
        ),
      );
    if (!open || open[row]) continue;
    if (isListed && open[row] === 0)
      faults.add(faultAt(table, column, row, "this option is listed but not available."));
    frame.omissions.add(row, open[row] === 0 ? "not available" : "missing availability");
  }
  faults.throwIfAny();
  const { listStart, rows = sequence(y.length) } = rankedLists(codes.slice(), y, labels.length);
  const place = new Int32Array(y.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    place[row] = at - listStart[codes[row]] + 1;
    if (place[row] === 1 || y[row] !== y[rows[at - 1]]) continue;
    const message = `${quote(labels[codes[row]])} has rank ${y[row]} in row ${rowNumber(table, rows[at - 1])} too.`;
    faults.add(faultAt(table, column, row, message));
  }
  faults.throwIfAny();
  return {
    place,
    lengths: new Map(labels.map((label, p) => [label, listStart[p + 1] - listStart[p]])),
  };
}

/** Each person's value of a column that must not differ between their rows. */
function perPerson(design: Design, values: ArrayLike<number>, column: string): Float64Array {
  const { codes, levels } = design.groups[0];
  const own = new Float64Array(levels.length).fill(NaN);
  const faults = new Faults();
  for (let i = 0; i < codes.length; i++) {
    if (Number.isNaN(own[codes[i]])) own[codes[i]] = values[i];
    else if (own[codes[i]] !== values[i]) {
      const message = `it differs between the rows of ${quote(levels[codes[i]])}, and must be one for each person.`;
      faults.add(faultAt(design.table, column, design.rows[i], message));
    }
  }
  faults.throwIfAny();
  return own;
}

/** Reads a table with a row for each person and option. */
export function longChoices(
  data: Data,
  formula: string,
  options: LongOptions,
): Choices & { readonly programs?: FactorValues; readonly ranks?: Float64Array } {
  const {
    caller,
    person,
    cluster,
    weights,
    available,
    program,
    examRank: rank,
    cap = Infinity,
  } = options;
  const whole = available === undefined ? undefined : toTable(data);
  const open = whole && parseExpression(available as string, whole.columnNames).on(whole);
  let ranks!: ReturnType<typeof readRanks>;
  const design = buildDesign(whole ?? data, formula, {
    caller,
    weights,
    person,
    pool: options.pool,
    rowWeights: options.rowWeights,
    groups: [person, cluster, program, rank].filter((name) => name !== undefined),
    keepMissingOutcome: true,
    prune(frame) {
      ranks = readRanks(frame, person, open);
    },
  });
  refuseTooManyTerms(design);
  const { codes, levels } = design.groups[0];
  const menus = groupRows(codes, levels.length);
  const place = new Float64Array(design.rowCount);
  for (let i = 0; i < place.length; i++) {
    const at = ranks.place[design.rows[i]];
    place[i] = at > 0 && at <= cap ? at : NaN;
  }
  const { listStart, rows = sequence(place.length) } = rankedLists(
    codes.slice(),
    place,
    levels.length,
  );
  return {
    design: rowDesign(design, levels.length),
    encoding: design.encoding,
    leftOut: design.leftOut,
    weights: design.weights
      ? perPerson(design, design.weights, weights ?? person)
      : new Float64Array(levels.length).fill(1),
    cluster:
      cluster === undefined
        ? undefined
        : {
            codes: new Int32Array(perPerson(design, design.groups[1].codes, cluster)),
            count: design.groups[1].levels.length,
          },
    programs: design.groups.find(({ name }) => name === program),
    ranks:
      rank === undefined
        ? undefined
        : perPerson(design, valuesAt(numbersOf(design.table, rank), design.rows), rank),
    longestMenu: levels.reduce(
      (most, _, p) => Math.max(most, menus.start[p + 1] - menus.start[p]),
      0,
    ),
    list: (p) => rows.subarray(listStart[p], listStart[p + 1]),
    hadRoom: (p) => (ranks.lengths.get(levels[p]) as number) < cap,
    menu: (p) => menus.rows.subarray(menus.start[p], menus.start[p + 1]),
  };
}
