import assert from 'node:assert/strict';
import { NameIndex } from '../../src/quick/name-index';

describe('finding a test by its name', () => {
  const declarations = {
    'Round > Floor year': 'public function testFloorYear()',
    'Fixer > Fix defaults with data set "a"': 'public function testFixDefaults($x)',
    'PrintfTest.MinusFlag': 'TEST(PrintfTest, MinusFlag) {',
    'archives a folder - ./spec/zip_spec.rb[1:2]': '  it "archives a folder" do',
    "http with node doesn't follow it": "it.skip('doesn\\'t follow it', () => {",
    'XTRIM with MINID': '    test {XTRIM with MINID} {',
    'TestSizes/one': 'func TestSizes(t *testing.T) {',
    test_password: '  def test_password',
  };
  const text = ["it('it', () => {", ...Object.values(declarations)].join('\n');
  const index = new NameIndex(['spec'], new Map([['spec', text]]));

  for (const [number, id] of Object.keys(declarations).entries())
    it(`finds ${id}`, () => assert.deepEqual(index.find(id), { path: 'spec', line: number + 2 }));

  it('finds no test that is not there', () => assert.equal(index.find('Round > Ceil year'), undefined));
});
