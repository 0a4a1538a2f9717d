import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { serve } from '../e2e/support/gateway.mjs';
import { mapperXml, oneLine, statementsOf, withoutDatabase, workspace } from './support.mjs';

const project = workspace();
let gateway;
before(async () => (gateway = await serve(withoutDatabase(project.root))));
after(() => gateway.stop());

const crud = async (input) => statementsOf((await gateway.answer('crud_sql', input)).text).map(([, sql]) => oneLine(sql));

async function reverse(sql) {
  const { text, notes } = await gateway.answer('reverse_sql', { sql });
  return { java: text.replaceAll(/\n +\./g, '.'), notes };
}

test("crud_sql honours an entity's annotations and parents", async () => {
  const columns = 'full_name, mail, "order", balance, level, active, created_at, version, deleted';
  const expected = [
    `INSERT INTO shop_customer (${columns}) VALUES ('sample', 'user@example.com', 1, 1.5, 1, TRUE, '2024-01-01 00:00:00', 1, 0)`,
    `UPDATE shop_customer SET full_name = 'sample2', mail = 'user2@example.com', "order" = 2, balance = 2.5, level = 2, active = TRUE, ` +
      "created_at = '2024-01-02 00:00:00', version = version + 1 WHERE id = 1 AND version = 1 AND deleted = 0",
    `SELECT id, ${columns} FROM shop_customer WHERE id = 1 AND deleted = 0`,
    'UPDATE shop_customer SET deleted = 1 WHERE id = 1 AND deleted = 0',
  ];
  assert.deepEqual(await crud({ className: 'com.shop.entity.Customer' }), expected);
  assert.deepEqual(await crud({ filePath: 'src/main/java/com/shop/entity/Customer.java' }), expected);
});

test('crud_sql follows the conventions where there is no annotation', async () => {
  project.write('OrderLine.java', 'record OrderLine(@TableId("line_no") String number, int unitCount, @TableField(select = false) String secret) {}');
  assert.deepEqual((await crud({ className: 'OrderLine' })).slice(2), [
    "SELECT line_no, unit_count FROM order_line WHERE line_no = 'sample'",
    "DELETE FROM order_line WHERE line_no = 'sample'",
  ]);
  project.write('Tag.java', 'class Tag extends Audited { long id; @TableLogic(value = "N", delval = "Y") String gone; }');
  const { text, notes } = await gateway.answer('crud_sql', { className: 'Tag' });
  assert.match(text, /SET gone = 'Y'\nWHERE id = 1 AND gone = 'N'/);
  assert.match(notes, /Not in the workspace.*Audited/);

  assert.match(await gateway.failure('SOURCE_NOT_FOUND', 'crud_sql', { className: 'Custmer' }), /Close names: Customer/);
  await gateway.failure('SOURCE_NOT_FOUND', 'crud_sql', { filePath: mapperXml });
  await gateway.failure('INVALID_ARGUMENT', 'crud_sql', {});
});

test('reverse_sql keeps the meaning of each condition', async () => {
  for (const [condition, calls] of [
    ['a = 1 AND b <> 2 AND 3 < c AND d <= -4', '.eq(T::getA, 1).ne(T::getB, 2).gt(T::getC, 3).le(T::getD, -4)'],
    ['a = 1 AND (b = 2 OR c = 3)', '.eq(T::getA, 1).and(w -> w.eq(T::getB, 2).or().eq(T::getC, 3))'],
    ['a = 1 AND b = 2 OR c = 3', '.nested(w -> w.eq(T::getA, 1).eq(T::getB, 2)).or().eq(T::getC, 3)'],
    ['a = 1 OR b = 2 AND (c = 3 OR d = 4)', '.eq(T::getA, 1).or(w -> w.eq(T::getB, 2).and(w2 -> w2.eq(T::getC, 3).or().eq(T::getD, 4)))'],
    ['NOT (a = 1 OR b IS NOT NULL)', '.not(w -> w.eq(T::getA, 1).or().isNotNull(T::getB))'],
    ['a IN (1, 3000000000) AND b NOT BETWEEN 010 AND 1.50', '.in(T::getA, 1, 3000000000L).notBetween(T::getB, 10, new BigDecimal("1.50"))'],
    ["a LIKE '%x%' AND b LIKE 'x%' AND c NOT LIKE '%x'", '.like(T::getA, "x").likeRight(T::getB, "x").notLikeLeft(T::getC, "x")'],
    [`user_name = 'it''s "\\u0022\n'`, '.eq(T::getUserName, "it\'s \\"\\\\u0022\\n")'],
    ["lower(a) = 'x' AND user_id = ?", '.apply("lower(a) = \'x\'").eq(T::getUserId, userId)'],
  ]) {
    assert.equal(
      (await reverse(`SELECT * FROM t WHERE ${condition}`)).java,
      `LambdaQueryWrapper<T> wrapper = new LambdaQueryWrapper<T>()${calls};\nList<T> rows = tMapper.selectList(wrapper);\n`,
    );
  }
});

test("reverse_sql writes each kind of statement, with the workspace's entity", async () => {
  for (const [sql, ...parts] of [
    [
      'SELECT c.id, mail FROM shop_customer c WHERE id > 5 AND active = TRUE ORDER BY level DESC, id LIMIT 10 OFFSET 20',
      '.select(Customer::getId, Customer::getEmail).gt(Customer::getId, 5L).eq(Customer::isActive, true).orderByDesc(Customer::getLevel).orderByAsc(Customer::getId);',
      'Page<Customer> page = customerMapper.selectPage(new Page<>(3, 10), wrapper);',
    ],
    ['SELECT * FROM t LIMIT 10 OFFSET 5', '.last("LIMIT 10 OFFSET 5");'],
    ['SELECT COUNT(*) FROM t', 'Long count = tMapper.selectCount(wrapper);'],
    [
      'SELECT a, sum(b) AS total FROM t GROUP BY a HAVING count(*) > 1 ORDER BY total DESC',
      'new QueryWrapper<T>().select("a", "sum(b) AS total").orderByDesc("total").lambda().groupBy(T::getA).having("count(*) > 1");',
      'selectMaps',
    ],
    ['UPDATE t SET a = NULL, b = b + 1 WHERE id = 1', 'new LambdaUpdateWrapper<T>().set(T::getA, null).setSql("b = b + 1").eq(T::getId, 1);', 'tMapper.update(null, wrapper)'],
    ['DELETE FROM t WHERE id = 1', '.eq(T::getId, 1);\nint changed = tMapper.delete(wrapper);'],
    [
      "INSERT INTO shop_customer (id, mail, balance, active, created_at) VALUES (1, 'a', 2, 0, '2024-01-02')",
      'Customer entity = new Customer();\nentity.setId(1L);\nentity.setEmail("a");\nentity.setBalance(new BigDecimal("2"));\nentity.setActive(false);\n' +
        'entity.setCreatedAt(LocalDate.parse("2024-01-02").atStartOfDay());\ncustomerMapper.insert(entity);',
    ],
  ]) {
    const { java } = await reverse(sql);
    for (const part of parts) assert.ok(java.includes(part), `${java} lacks ${part}`);
  }
});

test('what a wrapper cannot express becomes a mapper method, with the reason', async () => {
  const { java } = await reverse('SELECT "a" FROM t\nJOIN u USING (id) WHERE u.user_id = ?');
  assert.equal(java, '@Select("SELECT \\"a\\" FROM t\\n"\n    + "JOIN u USING (id) WHERE u.user_id = #{userId}")\nList<Map<String, Object>> selectTRows(@Param("userId") Object userId);\n');
  for (const [sql, reason] of [
    ['SELECT * FROM t, u', 'a join'],
    ['SELECT * FROM t WHERE a IN (SELECT 1)', 'a subquery'],
    ['SELECT 1 FROM t UNION SELECT 2', 'UNION'],
    ['SELECT * FROM t ORDER BY a NULLS FIRST', 'NULLS'],
    ['SELECT nope FROM shop_customer', 'the column nope'],
    ['INSERT INTO t (a) VALUES (now())', 'the value now()'],
    ['INSERT INTO t (a) VALUES (1) ON CONFLICT DO NOTHING', 'an upsert'],
  ]) {
    assert.ok((await reverse(sql)).notes.includes(`cannot express ${reason}`), sql);
  }
  await gateway.failure('INVALID_ARGUMENT', 'reverse_sql', { sql: 'SELECT 1; SELECT 2' });
  await gateway.failure('INVALID_ARGUMENT', 'reverse_sql', { sql: 'SELECT FROM WHERE (' });
});
