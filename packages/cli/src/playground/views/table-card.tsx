// Says which file and which columns make one table of the round, as the "files" key of policies.json does.
import type { VNode } from "preact";
import { FieldFrame } from "../forms/field-frame";
import { isObject, type JsonObject, withKey } from "../json";
import { draft } from "../state/draft";
import { changeReading } from "../state/round";
import type { Reading, TableReading } from "../worker/reading";
import { Grid } from "./parts";

/** Each table's heading, and words for the columns that a study looks for in it. */
export const ROLES = {
  programs: {
    title: "Programs",
    columns: { program: "Program’s id", seats: "Seats", name: "Name, if any" },
  },
  applications: {
    title: "Applications",
    columns: {
      applicant: "Applicant’s id",
      program: "Program’s id",
      rank: "Rank on the list",
      score: "Score, if any",
    },
  },
  applicants: {
    title: "Applicants, for groups and grades",
    columns: { applicant: "Applicant’s id" },
  },
  official: {
    title: "Official offers, to check the baseline",
    columns: { applicant: "Applicant’s id", program: "Program’s id" },
  },
} as const;

type Role = keyof typeof ROLES;
type Options = readonly (readonly [value: string, words: string])[];

const MOST_SKIPPED = 30;

const ENCODINGS: Options = [
  ["", "UTF-8"],
  ["windows-1252", "Western European (Windows-1252)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1256", "Arabic and Persian (Windows-1256)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["euc-kr", "Korean (EUC-KR)"],
  ["utf-16le", "UTF-16"],
];

function objectAt(parent: JsonObject, key: string): JsonObject {
  const value = parent[key];
  return isObject(value) ? value : {};
}

/** What the user has said about a table. */
function statedFor(role: Role): JsonObject {
  const all = objectAt(draft.value.reading, "files");
  return typeof all[role] === "string" ? { file: all[role] } : objectAt(all, role);
}

function unlessEmpty(object: JsonObject): JsonObject | undefined {
  return Object.keys(object).length > 0 ? object : undefined;
}

function state(role: Role, stated: JsonObject | null): void {
  const { reading } = draft.value;
  const all = withKey(objectAt(reading, "files"), role, stated && unlessEmpty(stated));
  void changeReading(withKey(reading, "files", unlessEmpty(all)));
}

function Select(props: {
  id: string;
  label: string;
  value: string;
  options: Options;
  onChange: (value: string) => void;
}): VNode {
  const { id, label, value, options, onChange } = props;
  return (
    <FieldFrame path={id} label={label}>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, words]) => (
          <option value={option}>{words}</option>
        ))}
        {!options.some(([option]) => option === value) && <option value={value}>{value}</option>}
      </select>
    </FieldFrame>
  );
}

function placeWords({ file, sheet }: JsonObject): string {
  return [file, sheet].filter(Boolean).join(", sheet ");
}

/** The header, or the stem of the numbered headers, that serves as one of our columns. */
function foundFor(ours: string, { columns }: TableReading): string {
  const found = columns.find(
    ({ name }) => name.toLowerCase().replace(/[\s_.#-]*\d+$/, "") === ours,
  );
  return (found?.name.toLowerCase() === ours ? found?.header : found?.stem) ?? "";
}

function ColumnSelects({ role, table }: { role: Role; table: TableReading }): VNode {
  const stated = statedFor(role);
  const mapped = objectAt(stated, "columns");
  const headers: Options = table.columns.map(({ header }) => [header, header]);
  const stems = new Set(table.columns.flatMap(({ stem }) => stem ?? []));
  const numbered: Options = [...stems].map((stem) => [stem, `${stem} (numbered columns)`]);
  const select = (ours: string, label: string, options: Options): VNode => (
    <Select
      key={ours}
      id={`${role}-${ours}-column`}
      label={label}
      value={String(mapped[ours] ?? foundFor(ours, table))}
      options={[["", "–"], ...options]}
      onChange={(theirs) =>
        state(
          role,
          withKey(stated, "columns", unlessEmpty(withKey(mapped, ours, theirs || undefined))),
        )
      }
    />
  );
  return (
    <>
      {Object.entries(ROLES[role].columns).map(([ours, label]) =>
        select(ours, label, ours === "score" ? [...headers, ...numbered] : headers),
      )}
      {role === "applications" &&
        numbered.length > 0 &&
        select("choice", "Or a column for each choice", numbered)}
    </>
  );
}

/** Where the data starts and ends, for a file in which the reader cannot tell. */
function RowCounts({ role }: { role: Role }): VNode {
  const stated = statedFor(role);
  const counts = { header: ["Header in row", 1], footer: ["Rows to skip at the end", 0] } as const;
  return (
    <>
      {Object.entries(counts).map(([key, [label, least]]) => (
        <Select
          key={key}
          id={`${role}-${key}`}
          label={label}
          value={String(stated[key] ?? "")}
          options={[
            ["", "As found"],
            ...Array.from(
              { length: MOST_SKIPPED },
              (_, i) => [`${least + i}`, `${least + i}`] as const,
            ),
          ]}
          onChange={(count) => state(role, withKey(stated, key, count ? Number(count) : undefined))}
        />
      ))}
    </>
  );
}

export function TableCard({ role, reading }: { role: Role; reading: Reading }): VNode {
  const stated = statedFor(role);
  const table = reading.tables.find((each) => each.role === role);
  const place = placeWords(table ? { ...table } : stated);
  const choosePlace = (words: string): void => {
    const chosen = reading.places.find((each) => placeWords(each) === words);
    // Null leaves out a table that its name would otherwise bring in.
    state(role, chosen ?? (role === "applicants" || role === "official" ? null : {}));
  };
  return (
    <div class="card" id={`${role}-card`} role="group" aria-labelledby={`${role}-heading`}>
      <h3 id={`${role}-heading`}>{ROLES[role].title}</h3>
      <div class="fields">
        <Select
          id={`${role}-file`}
          label="File"
          value={place}
          options={[
            ["", "–"],
            ...reading.places.map((each) => [placeWords(each), placeWords(each)] as const),
          ]}
          onChange={choosePlace}
        />
        {place && !/\.(xls[xm]|parquet|arrow|feather)\b/i.test(place) && (
          <Select
            id={`${role}-encoding`}
            label="Encoding"
            value={String(stated.encoding ?? objectAt(draft.value.reading, "csv").encoding ?? "")}
            options={ENCODINGS}
            onChange={(encoding) => state(role, withKey(stated, "encoding", encoding || undefined))}
          />
        )}
        {!/\.(parquet|arrow|feather)$/i.test(place) && place && <RowCounts role={role} />}
        {table && <ColumnSelects role={role} table={table} />}
      </div>
      {table && (
        <Grid
          words
          caption={`${place}: ${table.lines[0]}`}
          headers={table.columns.map(({ header }) => header)}
          rows={table.preview}
        />
      )}
      {table?.lines.slice(1).map((line) => (
        <p class="hint">{line}</p>
      ))}
    </div>
  );
}
