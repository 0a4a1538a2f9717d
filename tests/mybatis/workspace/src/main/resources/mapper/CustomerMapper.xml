<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
<mapper namespace="com.shop.mapper.CustomerMapper">
  <resultMap id="customer" type="com.shop.entity.Customer">
    <id column="id" property="id"/>
    <result column="mail" property="email"/>
  </resultMap>

  <sql id="from">SELECT c.id FROM shop_customer c</sql>

  <select id="search" resultMap="customer">
    <include refid="from"/>
    <where>
      <if test="fullName != null and fullName != ''">
        <bind name="pattern" value="'%' + fullName + '%'"/>
        AND c.full_name LIKE #{pattern} -- it's a part of the name
      </if>
      <choose>
        <when test="level == @com.shop.entity.Customer@GOLD">AND c.level &gt;= #{level}</when>
        <when test="level != null">AND c.level = #{level,jdbcType=INTEGER}</when>
      </choose>
      <if test="balance != null">AND c.balance <![CDATA[ < ]]> #{balance}</if>
      <if test="createdAt != null">AND c.created_at >= #{createdAt}</if>
      <if test="active">AND c.active = #{active}</if>
      AND <include refid="com.shop.Common.live"><property name="alias" value="c"/></include>
    </where>
    ORDER BY c.id
  </select>

  <select id="find" resultMap="customer">
    <include refid="from"/> WHERE c.id = #{id}
  </select>

  <select id="page" resultMap="customer">
    <include refid="from"/>
    WHERE c.id IN
    <foreach collection="ids" item="id" open="(" separator="," close=")">
      #{id}
    </foreach>
    ORDER BY ${sort} LIMIT #{take} OFFSET #{skip}
  </select>

  <insert id="addAll">
    INSERT INTO shop_customer (full_name, mail, level) VALUES
    <foreach collection="list" item="c" separator=",">(#{c.fullName}, #{c.email}, #{c.level})</foreach>
  </insert>

  <insert id="addWithKey">
    <selectKey keyProperty="id" order="BEFORE" resultType="long">
      SELECT 40 + 2
    </selectKey>
    INSERT INTO shop_customer
    <trim prefix="(" suffix=")" suffixOverrides=",">id, <if test="fullName != null">full_name,</if></trim>
    <trim prefix="VALUES (" suffix=")" suffixOverrides=",">#{id}, <if test="fullName != null">#{fullName},</if></trim>
  </insert>

  <update id="change">
    UPDATE shop_customer
    <set>
      <if test="fullName != null">full_name = #{fullName},</if>
      <if test="balance != null">balance = balance-#{balance},</if>
    </set>
    WHERE id = #{id}
  </update>

  <delete id="purge">
    DELETE FROM shop_customer
    <where>
      <if test="level != null">level = #{level}</if>
      <if test="name != null and name != ''">AND full_name = #{name}</if>
    </where>
  </delete>

  <select id="selectByExample" resultMap="customer">
    SELECT <if test="distinct">DISTINCT</if> id FROM shop_customer
    <if test="_parameter != null">
      <where>
        <foreach collection="oredCriteria" item="group" separator="or">
          <if test="group.valid">
            <trim prefix="(" prefixOverrides="and" suffix=")">
              <foreach collection="group.criteria" item="rule">
                <choose>
                  <when test="rule.noValue">and ${rule.condition}</when>
                  <when test="rule.singleValue">and ${rule.condition} #{rule.value}</when>
                  <when test="rule.listValue">
                    and ${rule.condition}
                    <foreach collection="rule.value" item="one" open="(" separator="," close=")">#{one}</foreach>
                  </when>
                </choose>
              </foreach>
            </trim>
          </if>
        </foreach>
      </where>
    </if>
    <if test="orderByClause != null">ORDER BY ${orderByClause}</if>
  </select>

  <select id="engine" resultType="string">SELECT 'sqlite'</select>
  <select id="engine" databaseId="postgresql" resultType="string">SELECT 'postgres'</select>
  <select id="engine" databaseId="mysql" resultType="string">SELECT 'mysql'</select>
</mapper>
