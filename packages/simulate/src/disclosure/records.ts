// A person's record holds all that any published count depends on. Edits turn it into another
// record that someone could have had.

/** The fields of one person: their profile, three for each policy, then any marks. */
export type PersonRecord = Int32Array;

/** Makes one record take some part of another. False if nobody could have the result. */
export type Edit = (to: PersonRecord, from: PersonRecord) => boolean;

export const PROFILE = 0;

/** The field of the program under a policy; −1 is none. */
export function programField(policy: number): number {
  return 1 + 3 * policy;
}

/** The field of the rank received; 0 is none. */
export function rankField(policy: number): number {
  return 2 + 3 * policy;
}

/** The field that orders a person's placements as they do; 0 is none. */
export function standingField(policy: number): number {
  return 3 + 3 * policy;
}

/** Takes one field that no other depends on. */
export function takeField(field: number): Edit {
  return (to, from) => {
    to[field] = from[field];
    return true;
  };
}

/** Whether the same program always has the same standing, and another program another. */
function isCoherent(record: PersonRecord, policy: number, policies: number): boolean {
  for (let other = 0; other < policies; other++) {
    const sameProgram = record[programField(other)] === record[programField(policy)];
    if (sameProgram !== (record[standingField(other)] === record[standingField(policy)]))
      return false;
  }
  return true;
}

/** Takes the whole placement under one policy. */
export function takePlacement(policy: number, policies: number): Edit {
  return (to, from) => {
    for (let field = programField(policy); field < programField(policy + 1); field++)
      to[field] = from[field];
    for (let other = 0; other < policies; other++)
      if (other !== policy && to[standingField(other)] === to[standingField(policy)])
        to[programField(policy)] = to[programField(other)];
    return isCoherent(to, policy, policies);
  };
}

/** Rewrites the list: the choice received under a policy takes another rank, or names another program. */
export function takeChoice(part: "rank" | "program", policy: number, policies: number): Edit {
  return (to, from) => {
    const held = to[programField(policy)];
    if (held < 0 || from[programField(policy)] < 0) return false;
    for (let other = 0; other < policies; other++) {
      if (to[programField(other)] !== held) continue;
      if (part === "program") to[programField(other)] = from[programField(policy)];
      else {
        to[rankField(other)] = from[rankField(policy)];
        to[standingField(other)] = from[standingField(policy)];
      }
    }
    return isCoherent(to, policy, policies);
  };
}
