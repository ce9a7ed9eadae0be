// The results of the plan tools. Each mirrors the Python class of the same name.
import type { Content } from "../../../server/web/types.js";

/** A time of day, as "07:40". */
export type Time = string;
/** What the caller is to the household, which says what they may do. */
export type Standing = "signed_in_grown_up" | "grown_up" | "family" | "helper" | "nobody";

export interface PersonView {
  id: string;
  name: string;
  free_from: Time;
  free_until: Time | null;
  busy: [start: Time, end: Time][];
}

export interface RoutineTaskView {
  id: string;
  name: string;
  minutes: number;
  /** The names of the tasks that must be done first. */
  after: string[];
  /** The names of those who can do it, or null for anyone. */
  who: string[] | null;
  optional: boolean;
}

export interface RoutineView {
  id: string;
  name: string;
  people: PersonView[];
  tasks: RoutineTaskView[];
}

export interface Job {
  id: string;
  task: string;
  person: string;
  start: Time;
  end: Time;
  is_done: boolean;
}

export interface PlanView {
  id: string;
  /** A stale draft has been overtaken by an edit or by the clock. */
  state: "draft" | "stale" | "confirmed";
  routine: string;
  routine_id: string;
  /** As "2027-03-02". */
  day: string;
  leave_by: Time;
  feasible: boolean;
  earliest_finish: Time | null;
  proven_best: boolean;
  people: string[];
  without: string[];
  /** The id of each of `people` and `without`. */
  person_ids: Record<string, string>;
  assignments: Job[];
  deferred: string[];
  confirmed_by: string | null;
}

export interface Snapshot extends Content {
  routines: RoutineView[];
  draft: PlanView | null;
  /** The one that comes next. Those of other routines or days are in `also_confirmed`. */
  confirmed: PlanView | null;
  also_confirmed: PlanView[];
  standing: Standing;
}
