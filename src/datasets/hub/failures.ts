import { HubApiError } from '@huggingface/hub';
import { BenchError, messageOf } from '../../model/errors';
import type { HubAccess } from './access';

/** The code of a failure that a cached copy can stand in for. A refusal is not one. */
export const UNAVAILABLE = 'hub-unavailable';

export function explainFailure(error: unknown, name: string, { hubUrl, accessToken }: HubAccess): BenchError {
  const reasons = [error, (error as Error | undefined)?.cause].filter(Boolean).map(messageOf);
  const failure = (code: string, message: string, remedy: string): BenchError =>
    new BenchError(code, message, { remedy, details: reasons.filter(Boolean), cause: error });
  switch (error instanceof HubApiError ? error.statusCode : undefined) {
    case 401:
      // To a stranger, the Hub answers alike for a private dataset and for none.
      return accessToken
        ? failure(
            'hub-denied',
            `The Hub did not accept your token for ${name}.`,
            'Make a new token with read access, and set HF_TOKEN to it.',
          )
        : failure(
            'hub-denied',
            `${name} is neither a path here nor a public dataset on the Hub.`,
            'Check the spelling. For a private or gated dataset, set HF_TOKEN.',
          );
    case 403:
      return failure(
        'hub-denied',
        `You have no access to ${name}.`,
        `Ask for access at ${hubUrl}/datasets/${name}, and check that your token may read gated datasets.`,
      );
    case 404:
      return failure(
        'source-not-found',
        `${name} is neither a path here nor a dataset on the Hub.`,
        'Check the spelling, and that your token may read it if it is private.',
      );
    case 429:
      return failure(
        UNAVAILABLE,
        'The Hub is limiting your requests.',
        'Try again in five minutes. With HF_TOKEN set, the limit is higher.',
      );
    default:
      return failure(
        UNAVAILABLE,
        `Could not get ${name} from ${hubUrl}.`,
        'Check the network and HF_ENDPOINT, then try again.',
      );
  }
}
