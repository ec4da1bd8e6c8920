import { createRandom } from "@adm/core";
import { ols } from "@adm/regression";

// Generated pupils: a small class adds 5 points, and able pupils find their way into one.
const random = createRandom(1);
const pupils = Array.from({ length: 2000 }, () => {
  const [assigned, ability] = [random.integer(2), random.normal()];
  const small = Number(2 * assigned + ability > 1);
  return { assigned, small, math: 5 * small + 10 * ability };
});
console.log(ols(pupils, "math ~ 1 | small ~ assigned", { vcov: "hc1" }));
