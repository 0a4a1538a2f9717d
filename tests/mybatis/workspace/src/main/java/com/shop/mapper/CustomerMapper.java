package com.shop.mapper;

import static com.shop.build.Tables.CUSTOMER;

import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.shop.entity.Customer;
import java.util.List;
import org.apache.ibatis.annotations.*;

public interface CustomerMapper extends BaseMapper<Customer> {
  List<Customer> search(Customer filter);

  Customer find(Long customerId);

  List<Customer> page(@Param("ids") List<Long> ids, @Param("sort") String sort,
                      @Param("skip") int skip, @Param("take") int take);

  int addAll(List<Customer> customers);

  int addWithKey(Customer customer);

  int change(Customer customer);

  int purge(@Param("level") Integer level, @Param("name") String name);

  List<Customer> selectByExample(Object example);

  String engine();

  @Select({"SELECT id FROM " + CUSTOMER,
           "WHERE mail = #{email}"})
  Long idByEmail(String email);

  @Select("""
      <script>
        SELECT id FROM shop_customer
        <where><if test="least != null">AND level &gt;= #{least}</if></where>
        ORDER BY id
      </script>""")
  List<Long> fromLevel(@Param("least") Integer least);

  @SelectProvider(type = Object.class, method = "toString")
  List<Customer> provided();

  default boolean exists(Long id) {
    return find(id) != null;
  }
}
