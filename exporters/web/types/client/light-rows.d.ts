export function joinedShard(head: Doc.Shard, part: Doc.Shard): Doc.Shard;
export function planIn(rows: any[][], device: Doc.Device, workload: string, circumstances: Circumstances): any[];
import type * as Doc from './fitgrid.js';
import type { Circumstances } from './results.js';
