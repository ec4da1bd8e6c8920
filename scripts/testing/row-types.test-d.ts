import {
  derive,
  filter,
  join,
  type NumericArray,
  parseCsv,
  rename,
  select,
  summarize,
  type Table,
  take,
  toTable,
} from "@adm/core";
import { expectTypeOf } from "vitest";

interface Pupil {
  id: string;
  gpa: number;
  exam?: number;
  rural: boolean;
}
declare const rows: Pupil[];
declare const anyName: string;
const pupils = toTable(rows);
const homes = toTable({ id: ["a"], km: new Float64Array(1) });

expectTypeOf(pupils.toRows()[0]).toEqualTypeOf<{
  id: string;
  gpa: number;
  exam: number | null;
  rural: number;
}>();
expectTypeOf(pupils).toExtend<Table>();
expectTypeOf(pupils.column("gpa")).toEqualTypeOf<NumericArray>();
expectTypeOf(pupils.column("id")).toEqualTypeOf<(string | null)[]>();
expectTypeOf(pupils.column(anyName)).toEqualTypeOf<NumericArray | (string | null)[]>();
expectTypeOf(select(pupils, ["gpa"]).toRows()[0]).toEqualTypeOf<{ gpa: number }>();
expectTypeOf(rename(homes, { distance: "km" }).toRows()[0]).toEqualTypeOf<{
  id: string;
  distance: number;
}>();
expectTypeOf(take(homes, [0])).toEqualTypeOf<typeof homes>();
expectTypeOf(filter(homes, (row) => row.km > 2)).toEqualTypeOf<typeof homes>();
expectTypeOf(derive(homes, { far: (row) => row.km > 2, id: [1] }).toRows()[0]).toEqualTypeOf<{
  km: number;
  far: number;
  id: number;
}>();
expectTypeOf(derive(rows, { twice: (row) => row.gpa * 2 }).toRows()[0].twice).toBeNumber();
expectTypeOf(join(rows, homes, { by: "id" }).toRows()[0].km).toBeNumber();
expectTypeOf(join(rows, homes, { by: "id", unmatched: "keep" }).toRows()[0].km).toEqualTypeOf<
  number | null
>();
expectTypeOf(
  summarize(rows, { by: "id", columns: { mean: ["mean", "gpa"] } }).toRows()[0],
).toEqualTypeOf<{ id: string; rows: number; mean: number | null }>();

// A file's columns are unknown, so any name compiles, and a derived column is still typed.
const file = derive(parseCsv("a\n1"), { b: () => 1 });
expectTypeOf(file.toRows()[0].a).toEqualTypeOf<number | string | null>();
expectTypeOf(file.toRows()[0].b).toBeNumber();
select(file, ["c"]).column("c");
join(file, homes, { by: "id" }).column("anything");

// @ts-expect-error misspelt
pupils.column("gap");
// @ts-expect-error misspelt
select(pupils, ["gap"]);
// @ts-expect-error not selected
void select(pupils, ["gpa"]).toRows()[0].id;
// @ts-expect-error it can be missing
derive(rows, { twice: (row) => row.exam * 2 });
