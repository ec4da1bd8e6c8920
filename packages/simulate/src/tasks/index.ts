export { studyReplicates } from "../uncertainty/replicate";
export { sweepPoints } from "../sweeps/points";
export { perturbationTask } from "../perturbation/replicate";
export { redrawLottery } from "../effects/lottery-chances";
