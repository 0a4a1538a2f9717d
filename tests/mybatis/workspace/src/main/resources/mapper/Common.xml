<?xml version="1.0" encoding="UTF-8"?>
<!-- <mapper namespace="not.this.one"> -->
<mapper namespace="com.shop.Common">
  <sql id="live">${alias}.deleted = 0</sql>
</mapper>
