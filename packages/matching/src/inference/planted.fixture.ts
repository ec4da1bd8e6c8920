import { createRandom } from "@adm/core";
import { createMarket, deferredAcceptance } from "../index";

/** Records of a generated market in which `points(applicant, program)` decided. Each quota has its own seats. */
export function planted(points, { size = 1500, seed = 1, quotas = ["open"], seats = 60 } = {}) {
  const random = createRandom(seed, "planted");
  const programs = Array.from({ length: 8 }, (_, p) => ({
    program: `P${p}`,
    field: p % 2 ? "odd" : "even",
    p,
  }));
  const applicants = Array.from({ length: size }, (_, i) => ({
    applicant: `A${i}`,
    gpa: 4 + random.normal(),
    age: 19 + random.integer(8),
    military: random.integer(2),
    quota: quotas[random.integer(quotas.length)],
  }));
  const applications = applicants.flatMap((person) =>
    Array.from(random.permutation(8).subarray(0, 3), (p, k) => ({
      applicant: person.applicant,
      program: `P${p}`,
      rank: k + 1,
      qualified: +(random.uniform() < 0.9),
      pool: `P${p} ${person.quota}`,
      points: points(person, programs[p]),
    })),
  );
  const { choice } = deferredAcceptance(
    createMarket({
      programs: programs.flatMap(({ program, p }) =>
        quotas.map((quota) => ({ program: `${program} ${quota}`, seats: p === 7 ? size : seats })),
      ),
      applications: applications.map((row) => ({
        ...row,
        program: row.pool,
        score: row.qualified ? row.points : null,
      })),
    }),
  );
  const offers = new Set(choice);
  return {
    programs,
    applicants,
    applications: applications.map((row, c) => ({ ...row, offered: +offers.has(c) })),
  };
}
