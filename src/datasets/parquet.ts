import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, toJson } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { BenchError, messageOf } from '../model/errors';
import type { Item } from './item';

/** One row group at a time. Attempts store their row as JSON, so every value is made plain JSON here. */
export async function* parquetItems(path: string, name: string): AsyncGenerator<Item> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch((error: unknown) => {
    throw new BenchError('malformed-dataset', `${name} is a damaged or incomplete Parquet file.`, {
      details: [messageOf(error)],
      remedy: 'Download or copy it again.',
    });
  });
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    if (rowEnd === rowStart) continue;
    yield* await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).then<Item[], Item[]>(
      (rows) => rows.map((row, index) => ({ place: `row ${rowStart + index + 1}`, value: plain(row) })),
      (error: unknown) => [
        { place: `rows ${rowStart + 1} to ${rowEnd}`, reason: `They are damaged: ${messageOf(error)}` },
      ],
    );
  }
}

/** Makes numbers of BigInts, text of dates, and null of NaN. */
function plain(row: unknown): unknown {
  return JSON.parse(JSON.stringify(toJson(row)));
}
