import type { Random } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { type Lists, sortByUtility } from "../lists/lists";
import { Urn } from "../lists/urn";
import type { People } from "./people";
import type { Preset } from "./preset";
import type { Supply } from "./supply";

const BANDS = 12;

/** For each region, the pull of each program, which falls with distance. */
function nearness(preset: Preset, supply: Supply): Float64Array[] {
  return preset.regions.map((home) =>
    supply.x.map((x, j) => (1 + Math.hypot(x - home.x, supply.y[j] - home.y) / preset.reach) ** -2),
  );
}

/** For each band of points, how worth listing each program is: sought after, yet within reach. */
function worthListing(supply: Supply): Float64Array[] {
  return Array.from({ length: BANDS }, (_, band) => {
    const standing = (band + 0.5) / BANDS;
    const z = 0.6 * Math.log(standing / (1 - standing));
    return supply.prestige.map(
      (prestige, j) =>
        supply.seats[j] *
        Math.exp(1.1 * prestige) *
        (0.004 + 1 / (1 + Math.exp(2.6 * (prestige - z - 0.5)))),
    );
  });
}

/** For each favorite field, the extra pull of its programs. */
function fieldPull(preset: Preset, supply: Supply): Float64Array[] {
  const total = preset.fields.reduce((sum, { share }) => sum + share, 0);
  return preset.fields.map(({ share, science }, favorite) => {
    const boost = (preset.loyalty / (1 - preset.loyalty)) * (total / share - 1);
    return Float64Array.from(supply.field, (field) =>
      field === favorite ? boost : preset.fields[field].science === science ? 1.4 : 0.4,
    );
  });
}

/**
 * Draws each list in two steps. Applicants pick programs that are near, in their field and within
 * reach of their points; they then order the picks by taste alone. Those alike in region, field and
 * band of points share one urn, so the work grows with the choices and not applicants × programs.
 */
export function drawChoices(
  preset: Preset,
  people: People,
  supply: Supply,
  place: Int32Array,
  start: Int32Array,
  random: Random,
): Lists {
  const near = nearness(preset, supply);
  const worth = worthListing(supply);
  const pull = fieldPull(preset, supply);
  const types = place.map((position, i) => {
    const band = BANDS - 1 - Math.floor((position * BANDS) / people.size);
    return (people.region[i] * pull.length + people.field[i]) * BANDS + band;
  });
  const groups = groupRows(types, near.length * pull.length * BANDS);
  const program = new Int32Array(start[people.size]);
  const utility = new Float64Array(supply.count);
  const logNear = near.map((values) =>
    values.map((value, j) => 0.4 * Math.log(value) + 1.6 * supply.prestige[j]),
  );
  const urn = new Urn(supply.count);
  for (let type = 0; type + 1 < groups.start.length; type++) {
    if (groups.start[type] === groups.start[type + 1]) continue;
    const first = groups.rows[groups.start[type]];
    const favorite = people.field[first];
    const [a, b, c] = [near[people.region[first]], pull[favorite], worth[type % BANDS]];
    const taste = logNear[people.region[first]];
    for (let j = 0; j < supply.count; j++) urn.weights[j] = a[j] * b[j] * c[j];
    urn.prepare();
    for (let member = groups.start[type]; member < groups.start[type + 1]; member++) {
      const from = start[groups.rows[member]];
      const to = start[groups.rows[member] + 1];
      urn.draw(random, program, from, to);
      for (let at = from; at < to; at++) {
        const j = program[at];
        utility[at - from] = taste[j] + (supply.field[j] === favorite ? 1.2 : 0) + random.normal();
      }
      sortByUtility(program, utility, from, to);
    }
  }
  return { start, program };
}
