// The gateway's only source is down throughout.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { serve } from '../e2e/support/gateway.mjs';
import { mapperJava, mapperXml, oneLine, withoutDatabase, workspace } from './support.mjs';

const project = workspace();
let gateway;
before(async () => (gateway = await serve(withoutDatabase(project.root))));
after(() => gateway.stop());

const json = (params) => (typeof params === 'string' ? params : JSON.stringify(params));
const render = (xmlSnippet, params, more) => gateway.answer('render_sql', { xmlSnippet, paramsJson: json(params), ...more });

test('tests come out as in OGNL', async () => {
  const params = `{"zero": 0, "one": 1, "big": 9007199254740993, "half": 0.5, "empty": "", "blank": " ", "a": "A", "s1": "1", "word": "hello",
    "yes": true, "no": false, "nil": null, "none": [], "ids": [1, 2, 3], "user": {"name": "Ann", "age": 30}, "nothing": {}}`;
  const holding = `zero == ''; no == ''; blank == 0; yes == 1; s1 == 1; one == 1.0; word != null; nil < 1; nil >= 0; empty; word; none; !word; word and no;
    ids != ''; ids.size > 0; ids.size() eq 3; ids[1] == 2; !ids.isEmpty(); none.isEmpty; nothing.isEmpty(); user['name'] == 'Ann';
    user.age gte 30 and user.age lt 31; user.getName().length() == 3; user.containsKey('age'); one in {1, 2}; s1 in {1, 2}; one not in {2};
    a == "A"; a == 'A'.toString(); word.equals('hello'); "hello".equalsIgnoreCase('HELLO'); ids.contains(1); word.indexOf('e') == 1;
    word.substring(1, 3) == 'el'; "a,b".split(',')[1] == "b"; blank.trim() == ''; one + s1 == '11'; one / 2 == 0; half * 2 == 1; 7 % 4 == 3;
    'a' + 'b' == 195; one shl 2 == 4; (one band 3) == 1; 1 + 2 * 3 == 7; yes or nil.x; not no; big != 9007199254740992; -one < 0;
    (one > 0 ? 'yy' : 'nn') == 'yy'; missing == null; _parameter.one == 1; _databaseId == 'postgresql'; @org.Text@isNotBlank(word)`;
  const failing = `zero; nil; no; zero != ''; no != ''; one == ''; zero == null; nil == ''; nil == 0; nil > 0; s1 == '1'; a.equals('A');
    s1.equals(1); empty == ' '; none.size() > 0; no and nil.x; yes and no or no; @org.Text@isNotBlank(blank)`;
  for (const [list, outcome] of [[holding, 'yes'], [failing, 'no']]) {
    for (const expression of list.split(';')) {
      const escaped = expression.replaceAll('<', '&lt;').replaceAll('"', '&quot;');
      const { text, notes } = await render(`<choose><when test="${escaped}">yes</when><otherwise>no</otherwise></choose>`, params);
      assert.equal(text, outcome, expression);
      assert.doesNotMatch(notes, /throw|cannot be evaluated/, expression);
    }
  }
});

test('dynamic SQL gives what MyBatis gives', async () => {
  for (const [snippet, params, sql, dialect] of [
    ['a <where><if test="x">b</if></where>', {}, 'a'],
    ['a <where>\nor\tb</where>', {}, 'a WHERE b'],
    ['a <where>order_id = 1</where>', {}, 'a WHERE order_id = 1'],
    ['a <set>, b = 1, </set>', {}, 'a SET b = 1'],
    ['<trim prefix="[" suffix="]" prefixOverrides="x |Y " suffixOverrides="and">y b AND</trim>', {}, '[ b ]'],
    ['a <foreach collection="l" item="i" open="(" close=")">#{i}</foreach>', { l: [] }, 'a'],
    ['a <foreach collection="l" item="i" nullable="true">#{i}</foreach>', {}, 'a'],
    ['<foreach collection="l" item="i" separator=","><if test="i != 1">#{i}</if></foreach>', { l: [1, 2, 1, 3] }, '2, 3'],
    ['<foreach collection="m" index="k" item="v" separator="and">${k}=#{v}</foreach>', { m: { z: 1, a: 'b' } }, "z=1 and a='b'"],
    ['<foreach collection="l" index="n" item="i">#{l[${n}].v} #{n}</foreach> #{i}', { l: [{ v: 7 }], i: 9 }, '7 0 9'],
    ['<foreach collection="array" item="r"><foreach collection="r" item="r">#{r}</foreach></foreach>', [[1, 2], [3]], '1 2 3'],
    ['a ${ew.sql}', { ew: { sql: 'WHERE b = #{ew.pairs.V1}', pairs: { V1: 'c' } } }, "a WHERE b = 'c'"],
    ['#{a} #{b} #{c}', '{"a": 12345678901234567890.10, "b": 9007199254740993, "c": null}', '12345678901234567890.10 9007199254740993 NULL'],
    ['#{a,jdbcType=VARCHAR} #{b, javaType = int} #{c:INTEGER}', { a: 1, b: '2', c: '3 OR 1' }, "'1' 2 '3 OR 1'"],
    ['1-#{n} #{n}::int x!=#{n} LIMIT#{p}OFFSET', { n: -1, p: 1 }, '1- -1 (-1)::int x!= -1 LIMIT 1 OFFSET'],
    ['#{l,jdbcType=ARRAY}', { l: ['a"b', null] }, `'{"a\\"b",NULL}'`],
    ['a <if test="true">-- b</if><where>c -- d</where>e;', {}, 'a WHERE c e'],
    ["'a  -- b' /*+ c */ $x$ ' $x$ \\#{d} j ?? 'k'", {}, "'a  -- b' /*+ c */ $x$ ' $x$ #{d} j ? 'k'"],
    ["'it\\'s' #{a} # b", { a: '\\' }, "'it\\'s' '\\\\'", 'mysql'],
    ['a &lt; &#x62; &amp;&amp; <![CDATA[&lt; <]]>', {}, 'a < b && &lt; <'],
    ['<!DOCTYPE mapper [<!ENTITY t "users">]><mapper><select id="a">FROM &t;</select></mapper>', {}, 'FROM users'],
    ['<sql id="a">${p}</sql><sql id="b"><include refid="${r}"/></sql><select id="c"><include refid="b"><property name="r" value="a"/><property name="p" value="x"/></include></select>', {}, 'x'],
    ['a <where>b <![CDATA[<]]>= 1</where>', {}, 'a WHERE b <= 1'],
    ['{ call p(#{a}) }', { a: 1 }, 'call p(1)'],
    ['${ew.getSqlSet} <if test="s.length == 2">b</if>', { ew: { sqlSet: 'a' }, s: 'xy' }, 'a b'],
    ['@Delete("DELETE FROM t WHERE a = #{a}")', { a: 1 }, 'DELETE FROM t WHERE a = 1'],
  ]) {
    assert.equal(oneLine((await render(snippet, params, { dialect })).text), sql, snippet);
  }
});

test('samples fit their places', async () => {
  for (const [snippet, sql] of [
    ['#{userId} #{name} #{price} #{startDate} #{endTime} #{status}', "1 'sample' 1.5 '2024-01-01' '2024-12-31 23:59:59' '1'"],
    ['#{a,jdbcType=BIGINT} #{b,javaType=java.time.LocalDate} t.created_at > #{c}', "1 '2024-01-01' t.created_at > '2024-01-01 00:00:00'"],
    ['LIMIT #{a}, #{b}', 'LIMIT 0, 10'],
    ['id IN <foreach collection="list" item="i" open="(" separator="," close=")">#{i}</foreach>', 'id IN (1, 2)'],
    ['<if test="k != null">#{k}</if> <if test="k == \'big\'">b</if> <if test="k == \'small\'">c</if> <if test="n > 5 and !off">#{n}</if>', "'big' b 6"],
    ['SELECT ${columns} FROM ${prefix}job WHERE a = 1 ${params.dataScope} ORDER BY ${sort} ${direction}', 'SELECT * FROM job WHERE a = 1 ORDER BY 1 ASC'],
    ["FROM ${tableName} WHERE ${column} LIKE '%${q}%' AND b IN (${ids})", "FROM table_name WHERE id LIKE '%sample%' AND b IN (1)"],
    ['SELECT ${distinct} a FROM ${table} WHERE b LIKE #{c} ESCAPE ${d}', "SELECT a FROM table_name WHERE b LIKE 'sample' ESCAPE '!'"],
    ['SELECT <foreach collection="l" item="c" separator=",">${c.name}</foreach> FROM t', 'SELECT id, id FROM t'],
    ['INTO t (${columns}) VALUES (#{price, jdbcType=${type}})', 'INTO t (id) VALUES (1.5)'],
    ['n - #{a}, #{b}::timestamp, ANY(#{ids,jdbcType=ARRAY})', `n - 1, '2024-01-01 00:00:00'::timestamp, ANY('{"1","2"}')`],
    ['<if test="name.length > 0">#{name}</if> <if test="ids.length > 0">a</if>', "'sample' a"],
    ['FROM t ${ew.customSqlSegment}', 'FROM t'],
    ['SET <foreach collection="m" index="k" item="v" separator=",">${k} = #{v}</foreach>', 'SET id = 1'],
  ]) {
    const { text, notes } = await render(snippet);
    assert.equal(oneLine(text), sql);
    assert.equal((await render(snippet, /guessed: (.*)/.exec(notes)[1])).text, text, 'the noted samples give the same');
  }
});

test('each guess and each trap has a note', async () => {
  for (const [snippet, params, note] of [
    ['#{a} #{b.c}', { x: 1, y: 2 }, /Not in paramsJson, so null: a, b\.c\.\n.*not used: x, y/],
    ["LIKE '%#{a}%'", { a: 1 }, /#\{a\} stands inside quotes/],
    ['a = ?', {}, /bare \?/],
    ['a\n<if test="n != \'\'">b</if>', { n: 0 }, /At line 2, .*0 and false equal ''/],
    ['a <if test="s == \'1\'">b</if>', { s: '1' }, /'1' is a char/],
    ['a <if test="s == \'Y\'">b</if>', { s: 'Y' }, /would throw/],
    ['a <if test="l.size() > 0">b</if>', {}, /would throw, as l is null/],
    ['<if test="@a.B@c(d)">b</if>', {}, /cannot be evaluated here, so the test is taken as true/],
    ['#{a,typeHandler=x.JsonHandler}', { a: { b: 1 } }, /JsonHandler[^]*written as JSON/],
    ['SELECT <include refid="columns"/> FROM t', {}, /no <sql> fragment 'columns', so \* stands in/],
    ['<select id="a">a</select><select id="b">b</select>', {}, /2 candidates, and the first is rendered/],
    ['<select id="a">a <iff>b</iff></select>', {}, /<iff> is not a MyBatis element/],
  ]) {
    assert.match((await render(snippet, params)).notes, note);
  }
});

test('a line leads to its statement', async () => {
  const sqlAt = async (file, text) => oneLine((await gateway.answer('render_sql', project.at(file, text))).text);
  assert.match(await sqlAt(mapperXml, '</delete>'), /^DELETE/);
  assert.match(await sqlAt(mapperXml, '<update id'), /^UPDATE/);
  assert.match(await sqlAt(mapperXml, '<sql id="from">'), /LIKE/);
  assert.equal(await sqlAt(mapperXml, '40 + 2'), 'SELECT 40 + 2');
  assert.equal(await sqlAt(mapperXml, 'databaseId="mysql"'), "SELECT 'mysql'");
  assert.equal(await sqlAt(mapperJava, 'Long idByEmail'), "SELECT id FROM shop_customer WHERE mail = 'user@example.com'");
  assert.match(await sqlAt(mapperJava, 'int purge'), /^DELETE/);
  assert.equal((await gateway.answer('render_sql', { statementId: 'com.shop.mapper.CustomerMapper.engine', dialect: 'mariadb' })).text, "SELECT 'mysql'");

  assert.match(await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', project.at(mapperXml, '<resultMap')), /search \(line 11\)/);
  assert.match(await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', project.at(mapperJava, 'provided()')), /provider/);
  await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', { filePath: mapperXml, statementId: 'none' });
  assert.match(await gateway.failure('INVALID_ARGUMENT', 'render_sql', { filePath: mapperXml, line: 103 }), /has 102 lines/);
});

test('what cannot be rendered, or would run away, is refused with its cause', async () => {
  const doubling = Array.from({ length: 30 }, (_, i) => `<sql id="f${i}"><include refid="f${i + 1}"/><include refid="f${i + 1}"/></sql>`);
  const laughs = Array.from({ length: 9 }, (_, i) => `<!ENTITY e${i} "${`&e${i + 1};`.repeat(10)}">`);
  const loops = '<foreach collection="l" item="i">'.repeat(8) + 'a' + '</foreach>'.repeat(8);
  const secret = project.write('secret.txt', 'hidden');
  for (const [code, xmlSnippet, cause, paramsJson] of [
    ['INVALID_ARGUMENT', '<sql id="a"><include refid="b"/></sql><sql id="b"><include refid="a"/></sql><select id="s"><include refid="a"/></select>', /cycle: s -> a -> b -> a/],
    ['INVALID_ARGUMENT', `${doubling.join('')}<select id="s"><include refid="f0"/></select>`, /expands too far/],
    ['INVALID_ARGUMENT', `<!DOCTYPE m [${laughs.join('')}]><select id="s">&e0;</select>`, /entities expand too far/],
    ['INVALID_ARGUMENT', `<!DOCTYPE m [<!ENTITY x SYSTEM "file://${project.root}/${secret}">]><select id="s">&x;</select>`, /external entity/],
    ['INVALID_ARGUMENT', loops, /expands too far/, JSON.stringify({ l: Array(50).fill(1) })],
    ['INVALID_ARGUMENT', `<bind name="s" value="'ab'"/>${'<bind name="s" value="s + s"/>'.repeat(60)}a`, /expands too far/],
    ['INVALID_ARGUMENT', '<if test="a">'.repeat(5000) + '</if>'.repeat(5000), /nest more than 100/],
    ['INVALID_ARGUMENT', 'a\nWHERE b < 1', /line 2.*&lt;/],
    ['INVALID_ARGUMENT', '<foreach collection="ids" item="i">a</foreach>', /`ids` is null/, '{}'],
    ['INVALID_ARGUMENT', 'a', /not valid JSON/, '{a: 1}'],
    ['INVALID_ARGUMENT', 'a', /64 levels/, '['.repeat(9999)],
    ['SOURCE_NOT_FOUND', 'DELETE FROM t <include refid="filter"/>', /no <sql> fragment 'filter'/],
    ['SOURCE_NOT_FOUND', '<sqls><sql id="a">b</sql></sqls>', /<sqls> is not a MyBatis element/],
  ]) {
    assert.match(await gateway.failure(code, 'render_sql', { xmlSnippet, paramsJson }), cause);
  }
  assert.match((await render(`a <if test="${'('.repeat(9999)}">b</if>`, {})).notes, /nests more than 100/);
});

test('mapper_check reports each breach of the contract at its line', async () => {
  const { text, notes } = await gateway.answer('mapper_check', { filePath: 'src/main/resources/mapper/FaultyMapper.xml' });
  assert.deepEqual(text.replaceAll(/\): .*/g, ')').trim().split('\n'), [
    '-- Mapper: src/main/resources/mapper/FaultyMapper.xml',
    'high missing-statement (src/main/java/com/shop/mapper/FaultyMapper.java:14)',
    'high unresolved-result-map (line 3)',
    'high unknown-property (line 4)',
    '-- Name: byName (line 6)',
    'high unresolved-result-map (line 6)',
    'high unknown-param (line 8)',
    'high injection (line 9)',
    '-- Name: byBean (line 11)',
    'high unknown-property (line 12)',
    'high char-comparison (line 14)',
    'low empty-string-test (line 15)',
    '-- Name: byPair (line 19)',
    'high quoted-parameter (line 20)',
    'medium missing-param (line 20)',
    '-- Name: byPair (line 22)',
    'high duplicate-id (line 22)',
    'high unresolved-refid (line 23)',
    '-- Name: unused (line 25)',
    'high invalid-expression (line 25)',
    'medium missing-method (line 25)',
  ]);
  assert.match(notes, /not checked/);
  const moved = await gateway.answer('mapper_check', { xmlSnippet: '<mapper namespace="com.shop.dao.FaultyMapper"/>' });
  assert.match(moved.text, /high unknown-namespace .*Did you mean com.shop.mapper.FaultyMapper\?/);
});

test('a sound mapper has only its ${} reported, from its XML or its interface', async () => {
  for (const filePath of [mapperXml, mapperJava]) {
    const { text } = await gateway.answer('mapper_check', { filePath });
    assert.deepEqual([...new Set(text.match(/^\w+ [\w-]+/gm))].sort(), ['high injection', 'low injection'], text);
  }
});

test('generic parents, setters and other names of a parameter are understood', async () => {
  project.write('bins/Keyed.java', 'package bins; class Keyed<K> { K code; }');
  project.write('bins/Bin.java', 'package bins; class Bin extends Keyed<Long> { String xPos; void setLabel(String text) {} }');
  project.write('bins/Store.java', 'package bins; interface Store<T> { int add(List<T> all); }');
  project.write('bins/Bins.java', `package bins; interface Bins extends Store<Bin> {
    int move(@Param("bin") Bin one, long shelf); int clear(@Param("ew") Wrapper<Bin> filter);
    @Select("SELECT 7") @Results(@Result(one = @One(select = "nested"))) int seven(); }`);
  const filePath = project.write('bins/Bins.xml', `<mapper namespace="bins.Bins">
    <resultMap id="all" type="Bin"><result property="label" column="a"/><result property="XPos" column="b"/></resultMap>
    <insert id="add">INSERT INTO bin (a) VALUES <foreach collection="list" item="b" separator=",">(#{b.code})</foreach></insert>
    <update id="move">UPDATE bin SET a = #{param2} <if test="_parameter.containsKey('more')">, b = #{more}</if>
      WHERE a = <if test="bin.getCode != null">#{bin.code}</if></update>
    <select id="nested" resultType="int">SELECT 1</select>
    <delete id="clear">DELETE FROM \${prefix}bin \${ew.customSqlSegment}</delete></mapper>`);
  const { text } = await gateway.answer('mapper_check', { filePath });
  assert.doesNotMatch(text, /^high|missing-method/m);
  assert.match(text, /medium no-where .*If \$\{ew.customSqlSegment\} is empty/);

  const sqlOf = async (id, params) => oneLine((await gateway.answer('render_sql', { statementId: `bins.Bins.${id}`, paramsJson: json(params) })).text);
  assert.equal(await sqlOf('add'), 'INSERT INTO bin (a) VALUES (1), (2)');
  assert.equal(await sqlOf('seven'), 'SELECT 7');
  for (const params of [{ bin: { code: 3 }, shelf: 4 }, { one: { code: 3 }, arg1: 4 }, [{ code: 3 }, 4]]) {
    assert.equal(await sqlOf('move', params), 'UPDATE bin SET a = 4 WHERE a = 3');
  }
});

test('simulate gives parameters that leave a DELETE without a WHERE', async () => {
  const { text } = await gateway.answer('mapper_check', { filePath: mapperXml, simulate: true });
  const [, paramsJson] = /purge \(line 66; 4 combinations.*\nhigh no-where \(line \d+, when level = null and name = null, as with paramsJson (.*?)\): /.exec(text) ?? assert.fail(text);
  assert.equal((await gateway.answer('render_sql', { filePath: mapperXml, statementId: 'purge', paramsJson })).text, 'DELETE FROM shop_customer');
  assert.match(text, /wildcard/);

  const each = (form) => Array.from({ length: 30 }, (_, i) => `<if test="p${i} != null">${form(i)}</if>`).join('');
  const wide = `UPDATE t <set>${each((i) => `c${i} = #{p${i}},`)}</set> <where><if test="id != null">id = #{id}</if></where>`;
  assert.match((await gateway.answer('mapper_check', { xmlSnippet: wide, simulate: true })).text, /only the first 256 [^]*no-where \(line 1, when id = null/);

  const chosen = 'SELECT <trim suffixOverrides=","><if test="a != null">a,</if><if test="b != null">b,</if></trim> FROM t WHERE <if test="c != null">c</if>';
  const [, given, shown] = /syntax .*paramsJson (.*?)\): .* near `(.*?)`/.exec((await gateway.answer('mapper_check', { xmlSnippet: chosen, simulate: true })).text);
  assert.equal((await render(chosen, given)).text, shown, 'the finding is that of its parameters');

  const guarded = 'DELETE FROM t <where><if test="a != null">a = #{a}</if><if test="a == null">a IS NULL</if></where>';
  assert.doesNotMatch((await gateway.answer('mapper_check', { xmlSnippet: guarded, simulate: true })).text, /no-where/);
});
