/** Merges the definitions of all parts, in file order, so that numbers do not depend on how the input was split. */
import { checkLimit } from '../limits';
import type { Reading } from '../sink';
import { type Counter, type EventClass, type Name, NONE, type Site, type Track } from '../trace';
import type { PartDefinitions, RegionOrFamily } from './tableSink';

class Interner<T> {
  readonly items: T[] = [];
  private readonly numbers = new Map<string, number>();

  add(key: string, item: T): number {
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.items.push(item) - 1;
      this.numbers.set(key, number);
    }
    return number;
  }
}

/** From a part's own numbers to the trace's. */
export interface Renumbering {
  regions: Int32Array;
  sites: Int32Array;
  readings: Int32Array;
  texts: Int32Array;
}

/** A reading with the trace's numbers: it has counters, or else an event class. */
export interface MergedReading {
  counters: number[];
  eventClass: number;
  width: number;
  textFields: number[];
}

/** By region. */
export interface RegionTable {
  name: Int32Array;
  track: Int32Array;
  family: Int32Array;
  replaces: Uint8Array;
  familyCount: number;
}

interface MergedRegion {
  name: number;
  track: number;
  family: number;
  replaces: boolean;
}

export class Dictionary {
  readonly names = new Interner<Name>();
  readonly tracks = new Interner<Track>();
  readonly sites = new Interner<Site>();
  readonly counters = new Interner<Counter>();
  readonly eventClasses = new Interner<EventClass>();
  readonly texts = new Interner<string>();
  readonly readings = new Interner<MergedReading>();
  readonly regions = new Interner<MergedRegion>();
  private readonly families = new Interner<null>();

  merge({ regions, sites, readings, texts }: PartDefinitions): Renumbering {
    return {
      regions: Int32Array.from(regions, (region) => this.addRegion(region)),
      sites: Int32Array.from(sites, (site) => this.sites.add(JSON.stringify(site), site)),
      readings: Int32Array.from(readings, (reading) => this.addReading(reading)),
      texts: Int32Array.from(texts, (text) => this.texts.add(text, text)),
    };
  }

  /** Equal text on different tracks makes different names. */
  addName(name: Name, track: number): number {
    checkLimit('nameLength', name.text.length);
    const number = this.names.add(`${track}:${name.text}`, name);
    checkLimit('names', number + 1);
    return number;
  }

  regionTable(): RegionTable {
    const { items } = this.regions;
    return {
      name: Int32Array.from(items, ({ name }) => name),
      track: Int32Array.from(items, ({ track }) => track),
      family: Int32Array.from(items, ({ family }) => family),
      replaces: Uint8Array.from(items, ({ replaces }) => Number(replaces)),
      familyCount: this.families.items.length,
    };
  }

  private addRegion(region: RegionOrFamily): number {
    const track = this.tracks.add(`${region.track.kind}:${region.track.name}`, region.track);
    checkLimit('tracks', track + 1);
    const name = region.name ? this.addName(region.name, track) : NONE;
    const family = this.families.add(region.family === undefined ? `${name}` : `${track}:${region.family}`, null);
    return this.regions.add(`${name}:${family}`, { name, track, family, replaces: region.replaces ?? false });
  }

  private addReading(reading: Reading): number {
    checkLimit('readings', this.readings.items.length);
    if ('counters' in reading) {
      const counters = reading.counters.map((counter) => this.counters.add(JSON.stringify(counter), counter));
      return this.readings.add(`c${counters}`, { counters, eventClass: NONE, width: counters.length, textFields: [] });
    }
    const { fields } = reading.event;
    const eventClass = this.eventClasses.add(JSON.stringify(reading.event), reading.event);
    const textFields = fields.flatMap(({ type }, field) => (type === 'text' ? [field] : []));
    return this.readings.add(`e${eventClass}`, { counters: [], eventClass, width: fields.length, textFields });
  }
}
