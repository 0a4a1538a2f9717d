<mapper namespace="shop.InvoiceMapper">
  <select id="find" resultType="map">
    SELECT id, status FROM invoice
    <where>
      <if test="customer != null">customer_id = #{customer}</if>
      <if test="status != null">AND status = #{status}</if>
    </where>
  </select>
  <delete id="purge">
    DELETE FROM invoice
    <where><if test="before != null">issued_on &lt; #{before}</if></where>
  </delete>
</mapper>
