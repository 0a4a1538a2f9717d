<?xml version="1.0" encoding="UTF-8"?>
<mapper namespace="com.shop.mapper.FaultyMapper">
  <resultMap id="customer" type="Customer" extends="nowhere">
    <result column="mail" property="emial"/>
  </resultMap>
  <select id="byName" resultMap="custmer">
    SELECT id FROM shop_customer
    WHERE full_name = #{nmae}
    ORDER BY ${sort}
  </select>
  <select id="byBean" resultMap="customer">
    SELECT id FROM shop_customer WHERE mail = #{mail}
    <choose>
      <when test="fullName == 'A'">AND level = 1</when>
      <when test="level != null and level != ''">AND level = 2</when>
      <otherwise>AND levle = 3</otherwise>
    </choose>
  </select>
  <select id="byPair" resultMap="customer">
    SELECT id FROM shop_custmer WHERE full_name LIKE '%#{first}%'
  </select>
  <select id="byPair" resultMap="customer">
    SELECT id FROM shop_customer <include refid="missing"/>
  </select>
  <select id="unused" resultMap="customer">SELECT 1 <if test="a ==">+ 1</if></select>
</mapper>
