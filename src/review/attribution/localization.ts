import { HIGH } from '../../model/attribution';
import { listed } from '../../model/text';
import { isEdited, pathsOf, type Rule, stemOf, sureIf, sureOfAbsence } from './evidence';

export const missedRelevantFile: Rule = (evidence) => {
  const { gold, acts } = evidence;
  const unread = gold.filter(({ status, base }) => ['missed', 'seen'].includes(status) && base !== undefined);
  if (acts.length === 0 || unread.length === 0) return undefined;
  const files = pathsOf(unread);
  return {
    confidence: sureOfAbsence(evidence, acts, files.map(stemOf)),
    message: `Gold changes ${listed(files)}, which the solver neither read nor edited.`,
    steps: unread.flatMap(({ step }) => step ?? []),
    files,
  };
};

export const wrongFile: Rule = ({ gold, changed, acts }) => {
  if (changed.length === 0 || gold.length === 0 || gold.some(isEdited)) return undefined;
  const extra = changed.filter(({ status }) => status === 'extra');
  if (extra.length < changed.length) return undefined;
  const files = pathsOf(extra);
  return {
    confidence: sureIf(extra.some(({ base }) => base !== undefined)),
    message: `The patch changes ${listed(files)}, and gold changes ${listed(pathsOf(gold))}.`,
    steps: files.flatMap((path) => acts.find(({ edits }) => pathsOf(edits).includes(path))?.number ?? []),
    files: [...files, ...pathsOf(gold)],
  };
};

export const crossModuleContextMissing: Rule = ({ gold, changed }) => {
  const left = pathsOf(gold.filter((file) => !isEdited(file)));
  if (left.length === 0 || !changed.some(({ status }) => status === 'modified')) return undefined;
  return {
    confidence: HIGH,
    message: `The patch changes only some of gold's files, and not ${listed(left)}.`,
    files: left,
  };
};
