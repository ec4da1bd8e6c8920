export { studyReplicates } from "../uncertainty/replicate";
