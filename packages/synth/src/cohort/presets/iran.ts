import type { Random } from "@adm/core";
import { labelColumn, numberColumn, numbered } from "@adm/core/authoring";
import { mark } from "./mark";
import type { People } from "../people";
import { fieldsOf, type Region } from "../country";
import type { Preset, Rules } from "../preset";
import type { Supply } from "../supply";

const GOLDEN_ANGLE = 2.399963;

/** 31 provinces on a spiral around the capital, smaller as they lie further out. */
function provinces(): Region[] {
  return numbered("province-", 31).map((name, k) => ({
    name,
    share: k === 0 ? 18 : 5 * Math.exp(-k / 22),
    x: 135 * Math.sqrt(k) * Math.cos(k * GOLDEN_ANGLE),
    y: 135 * Math.sqrt(k) * Math.sin(k * GOLDEN_ANGLE),
  }));
}

function rules(people: People, supply: Supply, random: Random): Rules {
  const exam = people.exam.map((z) => mark(z, 0, 20, 9, 3));
  const retaking = new Uint8Array(people.size).map(() => (random.uniform() < 0.28 ? 1 : 0));
  const age = retaking.map((again) => (again ? 19 + Math.floor(1.7 * random.exponential()) : 18));
  return {
    applicantColumns: [
      ["gpa", numberColumn(people.gpa.map((z) => mark(z, 10, 20, 15.5)))],
      ["exam", numberColumn(exam)],
      ["age", numberColumn(age)],
      ["retaking", numberColumn(retaking)],
    ],
    programColumns: [
      ["major", labelColumn(supply.major, numbered("major-", supply.majors))],
      ["twoYear", numberColumn(supply.campusPrestige.map((prestige) => +(prestige < -0.6)))],
      ["capital", numberColumn(supply.city.map((city) => (city === 0 ? 1 : 0)))],
    ],
    points: exam,
    score: (_applicant, _program, place) => people.size - place,
    qualified: () => true,
    nationalRank: true,
  };
}

/** The sample of Ekbatani's study: 71,918 applicants, 241 majors, 854 schools and a cap of 100. */
export function iran(): Preset {
  return {
    size: 71_918,
    programs: 8000,
    institutions: 854,
    institutionColumn: "school",
    // Set so that the best lists under the paper's utilities resemble its Tables 1 and 2.
    bundles: {
      majors: 241,
      majorSpread: 3.4,
      institutionSpread: 0.8,
      fieldPrestige: 0.23,
      sizePrestige: 0.27,
      ownPrestige: 0,
      scarcity: 0.46,
    },
    seatsPerApplicant: 0.93,
    listCap: 100,
    femaleShare: 0.41,
    regions: provinces(),
    spread: 50,
    reach: 110,
    fields: fieldsOf([
      ["electrical", 12, -0.6, 0.7, true],
      ["mechanical", 11, -1.2, 0.6, true],
      ["civil", 12, -0.9, 0.4, true],
      ["computing", 12, 0.3, 0.2, true],
      ["chemical", 8, 0.2, 0.2, true],
      ["industrial", 8, 0.1, 0.1, true],
      ["architecture", 8, 0.9, 0.3, false],
      ["materials", 6, -0.4, -0.1, true],
      ["physics", 6, 0.6, -0.6, true],
      ["mathematics", 6, 0.8, -0.8, true],
      ["management", 7, 0.6, -0.5, false],
      ["agriculture", 4, 0.2, -0.9, false],
    ]),
    loyalty: 0.7,
    // The best placed need few choices; about a quarter of all reach the cap.
    listLength: (random, standing) =>
      Math.max(1 + random.integer(12), Math.round(86 - 55 * standing ** 2 + 42 * random.normal())),
    rules,
  };
}
