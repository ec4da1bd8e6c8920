/**
 * The validators of policies.json, for tools that complete or check such a file.
 *
 * @module
 */
export { settingsSchema } from "./settings-schema";
