import { type Dice, EDGES, reorder } from './dice';
import { mutateText } from './text';

type Holder = Record<string, unknown>;

const ODD_VALUES = [null, true, false, '', '7', [], {}, [[]], [null], 0.5, -0.5, 1e308, -1e308, 5e-324];

function slotsOf(holder: Holder, slots: [Holder, string][] = []): [Holder, string][] {
  for (const [key, value] of Object.entries(holder)) {
    slots.push([holder, key]);
    if (value instanceof Object) slotsOf(value as Holder, slots);
  }
  return slots;
}

/** A copy that is still JSON, with one value changed, lost or put under another key. */
export function mutateJson(json: unknown, dice: Dice): unknown {
  const root = { json: structuredClone(json) };
  const slots = slotsOf(root);
  // Keys are equally likely, so that a rare field is not lost among the rows of a long table.
  const kindOf = ([holder, key]: [Holder, string]) => (Array.isArray(holder) ? typeof holder[Number(key)] : key);
  const kind = dice.pick([...new Set(slots.map(kindOf))]);
  const alike = slots.filter((slot) => kindOf(slot) === kind);
  const [holder, key] = dice.pick(alike);
  const own = holder[key];
  const valueAt = ([its, name]: [Holder, string]) => structuredClone(its[name]);
  const sameType = (): unknown => {
    if (typeof own === 'number') return dice.oneIn(3) ? own + dice.pick([-1, 1]) : Number(dice.pick(EDGES));
    if (typeof own === 'string') return mutateText(own, dice);
    return Array.isArray(own) ? reorder(own, dice) : !own;
  };
  const accident = dice.below(10);
  if (accident === 0) delete holder[key];
  else if (accident === 1) dice.pick(slots)[0][key] = structuredClone(own);
  else if (accident === 2) holder[dice.pick(dice.words) ?? key] = valueAt(dice.pick(slots));
  else if (accident === 3) holder[key] = structuredClone(dice.pick(ODD_VALUES));
  else holder[key] = accident < 6 ? valueAt(dice.pick(alike)) : sameType();
  return JSON.parse(JSON.stringify(root.json ?? null));
}
