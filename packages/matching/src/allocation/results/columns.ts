import { type Column, type Market, Table } from "@adm/core";

export function numberColumn(values: ArrayLike<number>): Column {
  return {
    kind: "number",
    values: values instanceof Float64Array ? values : new Float64Array(values),
  };
}

/** A column of the labels at these positions, where −1 is missing. */
export function labelColumn(codes: ArrayLike<number>, labels: readonly string[]): Column {
  return {
    kind: "text",
    codes: codes instanceof Int32Array ? codes : new Int32Array(codes),
    labels,
  };
}

export function textColumn(texts: readonly string[]): Column {
  const codeOf = new Map([...new Set(texts)].map((text, code) => [text, code]));
  return labelColumn(
    texts.map((text) => codeOf.get(text) ?? -1),
    [...codeOf.keys()],
  );
}

/** The names of the quotas at these positions, in a market that has quotas. */
export function quotaColumn({ quotas }: Market, positions?: ArrayLike<number>): Column | undefined {
  const names = quotas?.map(({ name }) => name);
  return names && positions && labelColumn(positions, names);
}

/** A table of those columns that are given. */
export function tableOf(columns: Readonly<Record<string, Column | undefined>>): Table {
  return new Table(
    Object.entries(columns).filter((entry): entry is [string, Column] => !!entry[1]),
  );
}
