import { readTable } from "@adm/core/files";

const file = new Blob(["Seats in 2026\n\nprogram;seats\n007;30\n008;12\nSource: the registry"]);
const table = await readTable(file); // A workbook also takes { sheet: "Programs" }.

console.log(table.toRows(), table.source.layout?.passedOver);
