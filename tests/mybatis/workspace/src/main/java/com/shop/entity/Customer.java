package com.shop.entity;

import com.baomidou.mybatisplus.annotation.*;
import com.shop.build.Tables;
import java.math.BigDecimal;
import java.util.List;

/** A comment with { and @TableName("wrong"). */
@lombok.Data
@TableName(value = Tables.PREFIX + "customer", autoResultMap = true)
public class Customer extends Base {
  public static final int GOLD = 2;

  private String fullName; // private String commented;

  @TableField("mail")
  private String email;

  @TableField("`order`")
  private Integer position;

  private BigDecimal balance = BigDecimal.ZERO;
  private Integer level;
  private boolean active;
  private transient String cache = "};";

  @TableField(exist = false)
  private List<String> tags;

  public Customer() {
    int local = 1;
  }

  enum Mood { CALM { }, ANGRY }
}
