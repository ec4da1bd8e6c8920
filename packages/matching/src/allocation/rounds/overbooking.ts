import { type Market, toTable } from "@adm/core";
import { faultAt, Faults, matchColumn, numbersOf } from "@adm/core/authoring";
import { openTable } from "../market/market-tables";
import { quotasOf } from "../market/pools";
import { withPoolSeats } from "../market/seat-ledger";
import { MOST_OVERBOOKING } from "./round";

const MOST_OFFERS = 2 ** 31 - 1;

function sharesOf({ seats, tables }: Market, overbooking: number | string): Float64Array {
  if (typeof overbooking === "number") return new Float64Array(seats.length).fill(overbooking);
  const table = tables?.programs ? openTable(tables.programs) : toTable({}, { name: "programs" });
  const column = matchColumn(table, overbooking) ?? overbooking;
  const shares = numbersOf(table, column);
  const faults = new Faults();
  shares.forEach((share, p) => {
    if (!(share >= 0 && share <= MOST_OVERBOOKING))
      faults.add(
        faultAt(
          table,
          column,
          p,
          `overbooking must be a share of the seats from 0 to ${MOST_OVERBOOKING}.`,
        ),
      );
  });
  faults.throwIfAny();
  return shares;
}

/** The market with as many seats as a round makes offers. Quotas and shared caps grow in proportion. */
export function overbooked(market: Market, overbooking: number | string = 0): Market {
  if (overbooking === 0) return market;
  const shares = sharesOf(market, overbooking);
  const grown = (seats: number, share: number): number =>
    Math.min(MOST_OFFERS, seats + Math.round(seats * share + 1e-9));
  const quotas = quotasOf(market);
  const pools = new Int32Array(market.seats.length * quotas.length);
  for (let p = 0, pool = 0; p < market.seats.length; p++) {
    // Rounding the running total keeps the program's sum right.
    for (let k = 0, before = 0; k < quotas.length; before += quotas[k++].seats[p])
      pools[pool++] = grown(before + quotas[k].seats[p], shares[p]) - grown(before, shares[p]);
  }
  const sharedCaps = market.sharedCaps?.map((cap) => {
    const seats = cap.programs.reduce((sum, p) => sum + market.seats[p], 0);
    const extra = cap.programs.reduce((sum, p) => sum + market.seats[p] * shares[p], 0);
    return { ...cap, seats: grown(cap.seats, seats > 0 ? extra / seats : 0) };
  });
  return { ...withPoolSeats(market, pools), sharedCaps };
}
