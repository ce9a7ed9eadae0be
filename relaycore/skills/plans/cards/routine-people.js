// Who helps in a routine, and when each is free.
import { textBox } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { isField } from "../../../server/web/patch.js";
import { t } from "../../../server/web/translate.js";
import { change, workButton } from "./actions.js";
import { described, fields, group, labelled, lazyFold, tickChip, timeBox } from "./form-parts.js";
import { busyArgument, removePerson } from "./removals.js";
import { exactly, spanText, timeText } from "./times.js";

/** @import { Submitted } from "../../../server/web/controls/controls.js" */
/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { Member, PersonView, RoutineView, Time } from "./types.js" */

const USUAL_START = "07:00";

/** @param {PersonView} person */
export const personSummary = ({ name, free_from, free_until, busy }) =>
  described(
    name,
    free_until
      ? t("free from {from} until {until}", { from: timeText(free_from), until: timeText(free_until) })
      : t("free from {from}", { from: timeText(free_from) }),
    busy.length && t("busy {times}", { times: busy.map((span) => spanText(...span)).join(", ") }),
  );

/**
 * @param {PersonView} whole
 * @param {RoutineView} within
 */
function personEditor(whole, within) {
  const routine = within.id;
  const { id: person, name, free_from, free_until, busy } = whole;
  const id = `person-${routine}-${person}`;
  /** @param {Arguments} changes */
  const set = (changes) =>
    change("set_routine_person", { routine, person, ...changes }, t("Saved {name}’s times.", { name }));
  // A field that was not touched is not sent, so it cannot undo somebody else's change.
  /** @type {Submitted} */
  const setFree = (from, until) =>
    set({
      ...(from !== free_from && { free_from: exactly(from) }),
      ...(until !== (free_until ?? "") && { free_until: exactly(until) }),
    });
  /** @param {Time[][]} spans */
  const setBusy = (spans) => set({ busy: busyArgument(spans) });
  /** @param {Time[]} span */
  const lift = (span) =>
    workButton(t("Not busy {times}", { times: spanText(...span) }), id, () =>
      setBusy(busy.filter((each) => each !== span)),
    );
  return lazyFold(id, personSummary(whole), () => [
    fields(
      t("Save"),
      setFree,
      timeBox(`${id}-from`, t("Free from"), free_from),
      timeBox(`${id}-until`, t("Free until"), free_until ?? "", false),
    ),
    fields(
      t("Add busy time"),
      (...span) => setBusy([...busy, span]),
      timeBox(`${id}-busy-from`, t("Busy from")),
      timeBox(`${id}-busy-until`, t("Busy until")),
    ),
    el(
      "div",
      { class: "row" },
      busy.map(lift),
      workButton(t("Remove {name}", { name }), id, () => removePerson(within, whole), { class: "danger" }),
    ),
  ]);
}

/**
 * One time for everybody, which is all that a new routine needs.
 * @param {RoutineView} routine
 */
function commonStart({ id: routine, people }) {
  const box = timeBox(`start-${routine}`, t("Everybody is free from"), people[0]?.free_from ?? USUAL_START);
  /** @param {Event} event */
  const changed = ({ target }) => {
    const free_from = target instanceof HTMLInputElement && exactly(target.value);
    if (free_from) for (const { id } of people) change("set_routine_person", { routine, person: id, free_from });
  };
  return el("div", { change: changed }, labelled(box));
}

/**
 * @param {RoutineView} whole
 * @param {Member[]} members Each gets a checkbox. Anybody else is added by name.
 * @param {boolean} isNew
 */
export function peopleEditor(whole, members, isNew) {
  const { id: routine, people } = whole;
  /** @param {string} person */
  const add = async (person) => {
    const box = document.getElementById(`start-${routine}`);
    // With no time, the hub takes that of whoever is free first.
    if (!isField(box)) return change("set_routine_person", { routine, person });
    return box.reportValidity() && change("set_routine_person", { routine, person, free_from: exactly(box.value) });
  };
  const ticks = members.map(({ id, name }) => {
    const added = people.find((each) => each.id === id);
    return tickChip(`helps-${routine}-${id}`, name, Boolean(added), async (isChecked) =>
      isChecked ? add(id) : added && removePerson(whole, added),
    );
  });
  const everybody = ticks.length && group(t("Tick each one who helps"), ticks);
  const name = textBox(`new-person-${routine}`, t("Somebody else’s name"), { maxlength: 40, placeholder: null });
  const adding = () => [!isNew && everybody, fields(t("Add person"), add, name)];
  return el(
    "div",
    { class: "plans-stack" },
    isNew && commonStart(whole),
    isNew && everybody,
    el(
      "div",
      {},
      people.map((each) => personEditor(each, whole)),
      lazyFold(`add-person-${routine}`, t("Add somebody"), adding),
    ),
  );
}
