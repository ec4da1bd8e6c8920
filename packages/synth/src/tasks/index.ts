/**
 * What workers load: the kind that rebuilds a factorization machine and its learner.
 *
 * @module
 */
export { factorizationKind } from "../factorization/factorization-machine";
