// The ranking machine against popularity, on held-out choices from real lists. It needs ../shared.
import { parseCsv, type Table } from "@adm/core";
import { readShared } from "../../../scripts/testing/shared";
import { heldOutRanks } from "./held-out";

const csv = (path: string): Table => parseCsv(readShared(`data/${path}.csv`));

console.log(
  "Dublin West",
  await heldOutRanks(csv("dublin-west-ranks"), { person: "person", item: "item" }, 8000),
);
for (const market of ["san-francisco-2017", "chile-magallanes-2023"]) {
  const [lists, persons, items] = ["applications", "applicants", "programs"].map((name) =>
    csv(`markets/${market}/${name}`),
  );
  console.log(
    market,
    await heldOutRanks(lists, { persons, items, categorical: ["school", "grade"] }),
  );
}
