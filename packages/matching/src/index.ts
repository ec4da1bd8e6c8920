export { createMarket, type CreateMarketOptions, type MarketData } from "./market/create-market";
export { choiceTable } from "./market/market-tables";
export { resampleMarket } from "./market/resample";
export { deferredAcceptance } from "./mechanisms/deferred-acceptance";
export { createMatching, type CreateMatchingOptions } from "./results/create-matching";
export { blockingPairs } from "./stability/blocking-pairs";
