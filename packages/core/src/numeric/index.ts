export { percentileRanks, rankDeviation, type RankOptions, sortedOrder } from "./ranks";
