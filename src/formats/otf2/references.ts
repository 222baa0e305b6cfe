import { grown } from '../../model/columns';
import type { Sink } from '../../model/sink';
import { type EventClass, NONE, type Site, type Track } from '../../model/trace';
import type { Otf2Context } from './context';
import { UNDEFINED } from './cursor';
import * as ids from './localDefinitions';
import { globalId, type LocalDefinitions } from './localDefinitions';

const CALL_TRACK: Track = { name: 'Calls', kind: 'stack' };
const MOST_DENSE_IDS = 1 << 20;
const MOST_CALLERS = 64;

export interface Peers {
  communicator: number;
  /** By rank in the communicator. */
  lanes: Int32Array;
}

export interface KnownMetric {
  reading: number;
  scales: number[];
}

export interface KnownContext {
  /** The global id. */
  regionId: number;
  site: number;
}

/** Asks `compute` once for each key. */
function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Turns the local ids in one part's events into the sink's numbers, defining each on first use. */
export class References {
  /** By local id, plus one so that 0 means not yet defined. Most ids are small, and this is the hottest look-up. */
  private denseRegions = new Int32Array(256);
  private lastCommunicator = Number.NaN;
  private lastPeers: Peers | undefined;

  /** `rankLane` is the lane of the rank or process that the location belongs to. */
  constructor(
    private readonly context: Otf2Context,
    private readonly local: LocalDefinitions,
    private readonly rankLane: number,
    private readonly sink: Sink,
    private readonly onUndefinedRegion: (id: number) => void,
  ) {}

  region(id: number): number {
    if (id >= 0 && id < this.denseRegions.length && this.denseRegions[id] !== 0) return this.denseRegions[id] - 1;
    const regionId = globalId(this.local, ids.REGION_IDS, id);
    const region = this.globalRegion(regionId);
    if (id >= 0 && id < MOST_DENSE_IDS && this.context.regions.has(regionId)) {
      if (id >= this.denseRegions.length) this.denseRegions = grown(this.denseRegions, id + 1);
      this.denseRegions[id] = region + 1;
    }
    return region;
  }

  /** Every use of an undefined region is reported, so that the count does not depend on the parts. */
  globalRegion(id: number): number {
    if (!this.context.regions.has(id)) this.onUndefinedRegion(id);
    return this.defineRegion(id);
  }

  /** `undefined` for a communicator that is not MPI's, or not defined. */
  peers(communicator: number): Peers | undefined {
    if (communicator !== this.lastCommunicator) {
      this.lastCommunicator = communicator;
      this.lastPeers = this.findPeers(communicator);
    }
    return this.lastPeers;
  }

  /** `undefined` if it is not defined. One of CUDA or SHMEM has no peers. */
  readonly window = remembering((id: number): { peers?: Peers } | undefined => {
    const communicator = this.context.communicatorOfWindow.get(globalId(this.local, ids.WINDOW_IDS, id));
    return communicator === undefined ? undefined : { peers: this.globalPeers(communicator) };
  });

  readonly metric = remembering((id: number): KnownMetric | undefined => {
    const metric = this.context.metrics.get(globalId(this.local, ids.METRIC_IDS, id));
    return metric && { reading: this.sink.defineReading({ counters: metric.counters }), scales: metric.scales };
  });

  readonly callingContext = remembering((id: number): KnownContext => {
    const context = this.context.callingContexts.get(globalId(this.local, ids.CALLING_CONTEXT_IDS, id));
    const callers = this.callers(context?.parent ?? UNDEFINED);
    const site = callers.length > 0 ? this.sink.defineSite(callers) : NONE;
    return { regionId: context?.region ?? UNDEFINED, site };
  });

  /** The text that names a calling context's function. */
  readonly contextText = remembering((id: number): number => {
    const context = this.context.callingContexts.get(globalId(this.local, ids.CALLING_CONTEXT_IDS, id));
    return this.text(this.context.regions.get(context?.region ?? UNDEFINED)?.text ?? 'unknown');
  });

  readonly text = remembering((text: string): number => this.sink.defineText(text));

  string(id: number): number {
    return this.text(this.context.strings.get(globalId(this.local, ids.STRING_IDS, id)) ?? '');
  }

  readonly event = remembering((event: EventClass): number => this.sink.defineReading({ event }));
  readonly textParameter = remembering((id: number): number => this.defineParameter(id, 'text'));
  readonly numberParameter = remembering((id: number): number => this.defineParameter(id, 'number'));

  private defineParameter(id: number, type: 'text' | 'number'): number {
    const { strings, parameterNames } = this.context;
    const name = strings.get(parameterNames.get(globalId(this.local, ids.PARAMETER_IDS, id)) ?? UNDEFINED);
    return this.sink.defineReading({ event: { name: name || `Parameter ${id}`, fields: [{ name: 'value', type }] } });
  }

  private readonly defineRegion = remembering((id: number): number => {
    const name = this.context.regions.get(id);
    return this.sink.defineRegion({ name: name ?? { text: `Region ${id}`, category: 'unknown' }, track: CALL_TRACK });
  });

  private readonly findPeers = remembering((id: number) =>
    this.globalPeers(globalId(this.local, ids.COMMUNICATOR_IDS, id)),
  );

  private globalPeers(id: number): Peers | undefined {
    const known = this.context.communicators.get(id);
    if (!known) return undefined;
    const { index, lanes = Int32Array.of(this.rankLane), otherLanes } = known;
    return { communicator: index, lanes: otherLanes && lanes.includes(this.rankLane) ? otherLanes : lanes };
  }

  private callers(innermost: number): Site {
    const { callingContexts, regions, sourcePlaces, strings } = this.context;
    const frames: Site = [];
    for (
      let at = callingContexts.get(innermost);
      at && frames.length < MOST_CALLERS;
      at = callingContexts.get(at.parent)
    ) {
      const place = sourcePlaces.get(at.place);
      frames.push({
        function: regions.get(at.region)?.text,
        file: place && strings.get(place.file),
        line: place?.line,
      });
    }
    return frames;
  }
}
