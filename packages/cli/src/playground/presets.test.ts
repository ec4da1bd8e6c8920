import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { expect, it } from "vitest";
import { PRESETS } from "./presets";

it.each(Object.entries(PRESETS))(
  "the %s preset places only qualified applicants",
  async (preset, { policies }) => {
    const { applicants, programs, applications } = generateCohort({ preset, size: 2000 });
    const { placements } = await comparePolicies(
      { applicants, programs, applications },
      { policies },
    );
    const unqualified = new Set(
      applications
        .toRows()
        .flatMap(({ applicant, program, qualified }) =>
          qualified ? [] : `${applicant} ${program}`,
        ),
    );
    if (preset === "norway") expect(unqualified.size).toBeGreaterThan(0);
    const placed = placements
      .toRows()
      .flatMap(({ applicant, ...programs }) =>
        Object.values(programs).map((program) => `${applicant} ${program}`),
      );
    expect(placed.filter((pair) => unqualified.has(pair))).toEqual([]);
  },
);
