package com.shop.mapper;

import com.shop.entity.Customer;
import java.util.List;
import org.apache.ibatis.annotations.Param;

public interface FaultyMapper {
  List<Customer> byName(@Param("name") String name, @Param("sort") String sort);

  List<Customer> byBean(Customer filter);

  List<Customer> byPair(String first, String second);

  List<Customer> forgotten();
}
