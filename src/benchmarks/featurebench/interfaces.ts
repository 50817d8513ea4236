import type { RequiredInterface } from '../../model/task';

/** The numbered headings. The code under "Clarification", which comes before them, is only an example. */
const HEADING = /^### Interface Description \d+\s*$/m;
/** Greedy, because a docstring may hold a fence of its own. */
const CODE = /^```python\s*$([^]*)^```/m;
const STRING_OR_COMMENT = /("""|''')(?:\\[^]|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2|#.*/g;
const DEFINITION = /^([ \t]*)(class|def|async def)[ \t]+([\p{ID_Continue}]+)/gmu;

/** The classes, methods and functions that a statement's interface descriptions ask for. */
export function requiredInterfaces(statement: string): RequiredInterface[] {
  const [, ...descriptions] = statement.split(HEADING);
  const all = descriptions.flatMap((description) => definitions(CODE.exec(description)?.[1] ?? ''));
  return [...new Map(all.map((required) => [required.name, required])).values()];
}

/** Goes by indentation, since the descriptions are generated outlines that need not parse. */
function definitions(code: string): RequiredInterface[] {
  let scopes: { readonly indent: number; readonly name: string }[] = [];
  const outline = code.replace(STRING_OR_COMMENT, '');
  return [...outline.matchAll(DEFINITION)].map(([, margin = '', keyword, name = '']) => {
    scopes = [...scopes.filter(({ indent }) => indent < margin.length), { indent: margin.length, name }];
    return {
      name: scopes.map((scope) => scope.name).join('.'),
      kind: keyword === 'class' ? 'class' : 'function',
    };
  });
}
