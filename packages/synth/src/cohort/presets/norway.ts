import type { Random } from "@adm/core";
import { labelColumn, numberColumn } from "@adm/core/authoring";
import { clamp, rounded } from "@adm/core/numeric";
import { mark } from "./mark";
import type { People } from "../people";
import { type Field, fieldsOf, regionsOf } from "../country";
import type { Preset, Rules } from "../preset";
import type { Supply } from "../supply";

const POINTS_FOR = ["male", "female", "none"];

/** Two points for each year from the age of 20, to at most eight. */
function agePoints(age: number): number {
  return 2 * clamp(age - 19, 0, 4);
}

function rules(fields: readonly Field[], people: People, supply: Supply, random: Random): Rules {
  const { size } = people;
  const [age, firstDiploma, military, scienceTrack] = [0, 0, 0, 0].map(() => new Uint8Array(size));
  const [sciencePoints, points] = [0, 0].map(() => new Float64Array(size));
  const gpa = people.gpa.map((z) => mark(z, 2, 6, 4.2));
  for (let i = 0; i < size; i++) {
    const wait = random.uniform() < 0.8 ? 1.9 * random.exponential() : 3 + 7 * random.exponential();
    age[i] = Math.min(19 + Math.floor(wait), 65);
    firstDiploma[i] = random.uniform() < (age[i] <= 21 ? 0.9 : 0.55) + 0.04 * people.gpa[i] ? 1 : 0;
    military[i] = age[i] > 19 && random.uniform() < (people.female[i] ? 0.08 : 0.24) ? 1 : 0;
    scienceTrack[i] = random.uniform() < (fields[people.field[i]].science ? 0.95 : 0.25) ? 1 : 0;
    const subjects = Math.round((scienceTrack[i] ? 4.5 : 0) + people.ability[i] + random.normal());
    sciencePoints[i] = clamp(subjects, 0, 8) / 2;
    points[i] = rounded(10 * gpa[i] + sciencePoints[i] + agePoints(age[i]) + 2 * military[i], 1);
  }
  const requiresScience = supply.field.map((field) => (fields[field].science ? 1 : 0));
  // Half of the programs in lopsided fields give points to the rarer gender.
  const pointsFor = supply.field.map((field) =>
    Math.abs(fields[field].women) < 1.2 || random.uniform() < 0.5
      ? 2
      : fields[field].women > 0
        ? 0
        : 1,
  );
  return {
    applicantColumns: [
      ["gpa", numberColumn(gpa)],
      ["exam", numberColumn(people.exam.map((z) => mark(z, 1, 6, 3.8)))],
      ["age", numberColumn(age)],
      ["firstDiploma", numberColumn(firstDiploma)],
      ["military", numberColumn(military)],
      ["scienceTrack", numberColumn(scienceTrack)],
      ["sciencePoints", numberColumn(sciencePoints)],
    ],
    programColumns: [
      ["requiresScience", numberColumn(requiresScience)],
      ["genderPointsFor", labelColumn(pointsFor, POINTS_FOR)],
    ],
    points,
    score: (i, j) => (pointsFor[j] === people.female[i] ? rounded(points[i] + 2, 1) : points[i]),
    qualified: (i, j) => scienceTrack[i] >= requiresScience[j],
  };
}

/** 180,000 applicants, 2,000 programs at 34 institutions, ten choices and seats for half. */
export function norway(): Preset {
  const fields = fieldsOf([
    ["business", 16, -0.3, 0.1, false],
    ["nursing", 16, 1.5, -0.1, false],
    ["engineering", 13, -1.5, 0.2, true],
    ["social-science", 13, 0.4, 0, false],
    ["teaching", 12, 0.7, -0.6, false],
    ["humanities", 10, 0.3, -0.6, false],
    ["computing", 7, -1.3, 0.1, true],
    ["science", 5, -0.2, -0.2, true],
    ["law", 3, 0.4, 1.1, false],
    ["psychology", 3, 1.2, 1.1, false],
    ["medicine", 2, 0.6, 1.8, true],
  ]);
  return {
    size: 180_000,
    programs: 2000,
    institutions: 34,
    institutionColumn: "institution",
    seatsPerApplicant: 0.52,
    listCap: 10,
    femaleShare: 0.59,
    regions: regionsOf([
      ["capital", 30, 0, 0],
      ["east", 20, 20, 110],
      ["south", 12, -140, -150],
      ["west", 20, -300, 20],
      ["central", 9, -20, 390],
      ["north", 9, 330, 1020],
    ]),
    spread: 40,
    reach: 160,
    fields,
    loyalty: 0.7,
    listLength: (random) => 1 + Math.floor(5.2 * random.exponential() ** 0.8),
    rules: (people, supply, random) => rules(fields, people, supply, random),
  };
}
