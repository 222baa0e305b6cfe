import { UsedRows } from '../../model/cut/usedRows';
import type { EventClass, EventSeries, Trace } from '../../model/trace';

/** A kernel may have a thousand labels for one field. */
function withUsedLabels(eventClass: EventClass, series: EventSeries[]): EventClass {
  const fields = eventClass.fields.map((field, at) => {
    if (!field.labels) return field;
    const values = [...new Set(series.flatMap((own) => [...own.fields[at]]))];
    const labels = field.labels.filter(([least, most]) => values.some((value) => value >= least && value <= most));
    return { ...field, labels };
  });
  return { ...eventClass, fields };
}

/** Without the names, call sites, counters and kinds of event that no record uses. */
export function prune(trace: Trace): Trace {
  const [names, sites] = [new UsedRows(trace.names), new UsedRows(trace.sites)];
  const [counters, classes] = [new UsedRows(trace.counters), new UsedRows(trace.eventClasses)];
  // These two are listed to the user in their order, which is therefore kept.
  const inOrder = (rows: number[]) => [...new Set(rows)].sort((a, b) => a - b);
  for (const row of inOrder(trace.batches.flatMap((own) => own.counters.map((each) => each.counter))))
    counters.use(row);
  for (const row of inOrder(trace.batches.flatMap((own) => own.events.map((each) => each.eventClass))))
    classes.use(row);
  const batches = trace.batches.map(({ spans, ...batch }) => ({
    ...batch,
    spans: {
      ...spans,
      name: spans.name.map((name) => names.use(name)),
      site: spans.site.map((site) => sites.use(site)),
    },
    counters: batch.counters.map((series) => ({ ...series, counter: counters.use(series.counter) })),
    events: batch.events.map((series) => ({ ...series, eventClass: classes.use(series.eventClass) })),
  }));
  const series = batches.flatMap(({ events }) => events);
  const seriesOf = (row: number) => series.filter(({ eventClass }) => eventClass === row);
  return {
    ...trace,
    lanes: trace.lanes.map((lane) => ({ ...lane, restName: names.use(lane.restName) })),
    names: names.items,
    sites: sites.items,
    counters: counters.items,
    eventClasses: classes.items.map((own, row) => withUsedLabels(own, seriesOf(row))),
    batches,
  };
}
