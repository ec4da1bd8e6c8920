// The fidelity of populations fitted to real markets, for docs/populations.md. An argument picks markets by name.
import { select } from "@adm/core";
import { fitPopulation } from "@adm/synth";
import { compareFigures, MARKETS, readMarket } from "./real-markets";

const SAMPLES = 10;

for (const [folder, { group, domain }] of Object.entries(MARKETS)) {
  if (!folder.includes(process.argv[2] ?? "")) continue;
  const real = readMarket(folder);
  const known = real.applicants.columnNames.filter(
    (name) => name === "applicant" || name in domain,
  );
  for (const privacy of ["none", { epsilon: 1, delta: 1e-6, domain }] as const) {
    const applicants = privacy === "none" ? real.applicants : select(real.applicants, known);
    const population = await fitPopulation({ ...real, applicants }, { privacy });
    const figures = compareFigures(real, population, group, SAMPLES);
    const largest = (
      everyone: boolean,
      share: boolean,
      key: "gap" | "worstGap" = "gap",
    ): string => {
      const some = figures.filter(
        ({ who, measure }) =>
          (who === "everyone") === everyone && (measure !== "mean rank") === share,
      );
      return Math.max(...some.map((figure) => Math.abs(figure[key]))).toFixed(1);
    };
    console.log(`\n${folder}\n${population}`);
    if (privacy === "none") console.log(String(population.clusters));
    console.log(
      `Shares: ${largest(true, true)} points, ${largest(true, true, "worstGap")} in the worst sample, ${largest(false, true)} by ${group}.`,
    );
    console.log(
      `Mean rank: ${largest(true, false)}%, ${largest(true, false, "worstGap")}% in the worst sample.`,
    );
  }
}
