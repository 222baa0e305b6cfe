import type { TableName } from '../../../model/tables/schema';

export interface Example {
  title: string;
  /** The tables that must have rows. */
  needs: TableName[];
  sql: string;
}

export const EXAMPLES: Example[] = [
  {
    title: 'Where the time goes',
    needs: ['spans'],
    sql: `SELECT track, name, count(*) AS calls,
  sum(self_ns) / 1e6 AS self_ms,
  median(dur_ns) / 1e3 AS median_us,
  quantile_cont(dur_ns, 0.99) / 1e3 AS p99_us
FROM spans GROUP BY ALL ORDER BY self_ms DESC`,
  },
  {
    title: 'Calls ten times their median',
    needs: ['spans'],
    sql: `SELECT name, lane, start_ns, dur_ns,
  dur_ns / median(dur_ns) OVER alike AS times
FROM spans WHERE dur_ns > 0
WINDOW alike AS (PARTITION BY name)
QUALIFY times >= 10
ORDER BY dur_ns DESC LIMIT 1000`,
  },
  {
    title: 'Who calls whom',
    needs: ['spans'],
    sql: `SELECT outside.name AS caller,
  inside.name AS callee, count(*) AS calls,
  sum(inside.dur_ns) / 1e6 AS total_ms
FROM spans inside JOIN spans outside
  ON outside.lane = inside.lane
  AND outside.span = inside.parent
GROUP BY ALL ORDER BY total_ms DESC`,
  },
  {
    title: 'The slowest iterations',
    needs: ['iterations'],
    sql: `SELECT *, dur_ns / median(dur_ns)
  OVER (PARTITION BY loop) AS value
FROM iterations ORDER BY value DESC`,
  },
  {
    title: 'Bytes sent in each iteration',
    needs: ['iterations', 'messages'],
    sql: `SELECT loop, iteration, start_ns, end_ns,
  count(*) AS sends, sum(bytes) AS value
FROM iterations
JOIN messages USING (loop, iteration)
GROUP BY ALL ORDER BY start_ns`,
  },
  {
    title: 'The slowest messages',
    needs: ['messages'],
    sql: `SELECT send_lane, receive_lane, kind, bytes,
  send_ns, receive_ns,
  (receive_ns - send_ns) / 1e3 AS latency_us
FROM messages
ORDER BY latency_us DESC LIMIT 100`,
  },
  {
    title: 'Who comes last to a collective',
    needs: ['collectives'],
    sql: `SELECT operation AS name,
  arg_max(rank, start_ns) AS rank,
  min(start_ns) AS start_ns,
  max(start_ns) - min(start_ns) AS dur_ns
FROM collectives
GROUP BY operation, communicator_id, instance
ORDER BY dur_ns DESC LIMIT 100`,
  },
  {
    title: 'Counters by lane',
    needs: ['counters'],
    sql: `SELECT lanes.name AS lane_name, counters.name,
  mode, count(*) AS samples,
  min(value), max(value), sum(value)
FROM counters JOIN lanes USING (lane)
GROUP BY ALL ORDER BY counters.name, min(lane)`,
  },
  {
    title: 'Events and their fields',
    needs: ['events'],
    sql: `SELECT name, count(*) AS count,
  min(time_ns) AS time_ns,
  arg_min(args, time_ns) AS first_args
FROM events GROUP BY name ORDER BY count DESC`,
  },
];

export const textOf = ({ title, sql }: Example): string => `-- ${title}\n${sql}`;
