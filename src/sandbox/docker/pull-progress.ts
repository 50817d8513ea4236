import type { EngineEvent } from './events';

export function sizeLabel(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

interface Layer {
  bytes: number;
  downloaded: number;
  unpacked: number;
}

/** Sums an engine's events about single layers. */
export class PullProgress {
  private readonly layers = new Map<string, Layer>();
  private fraction = 0;

  /** Without `expectedBytes`, the total grows as layers begin. */
  constructor(private expectedBytes = 0) {}

  /** Undefined until there are bytes to count. The fraction never falls. */
  update({ id, status = '', progressDetail }: EngineEvent): { label: string; fraction: number } | undefined {
    if (!id) return undefined;
    const layer = this.layers.get(id) ?? { bytes: 0, downloaded: 0, unpacked: 0 };
    this.layers.set(id, layer);
    const { current = 0, total = 0 } = progressDetail ?? {};
    // The size of a layer that the engine has already is never told, so the expected total no longer holds.
    if (status === 'Already exists') this.expectedBytes = 0;
    if (total > 0) layer.bytes = total;
    if (status === 'Downloading') layer.downloaded = current;
    if (/^(Download complete|Extracting|Pull complete)/.test(status)) layer.downloaded = layer.bytes;
    if (status === 'Extracting' && total > 0) layer.unpacked = current;
    if (status === 'Pull complete') layer.unpacked = layer.bytes;

    const sum = (key: keyof Layer): number => [...this.layers.values()].reduce((n, each) => n + each[key], 0);
    const [downloaded, bytes] = [sum('downloaded'), Math.max(sum('bytes'), this.expectedBytes)];
    if (bytes === 0) return undefined;
    this.fraction = Math.max(this.fraction, Math.min(1, (3 * downloaded + sum('unpacked')) / (4 * bytes)));
    const label = downloaded < bytes ? `${sizeLabel(downloaded)} of ${sizeLabel(bytes)}` : 'unpacking';
    return { label, fraction: this.fraction };
  }
}
