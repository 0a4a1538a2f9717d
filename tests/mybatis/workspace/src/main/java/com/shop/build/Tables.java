package com.shop.build;

public interface Tables {
  String PREFIX = "shop_";
  String CUSTOMER = PREFIX + "customer";
}
