// For `npm install --global GIT_URL`, npm runs a second install in a temporary clone. That one
// inherits --global, and so turns the package's destination into a link to the clone, which npm
// then deletes. This puts a folder back before the package is unpacked there.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const {
  npm_config_global_prefix: prefix,
  npm_package_name: name,
  _PACOTE_NO_PREPARE_: isSecondInstall,
} = process.env;
const clone = realpathSync('.');

if (prefix && !isSecondInstall && basename(clone).startsWith('git-clone')) {
  const destination = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (existsSync(destination) && realpathSync(destination) === clone) {
    unlinkSync(destination);
    mkdirSync(destination);
  }
}
