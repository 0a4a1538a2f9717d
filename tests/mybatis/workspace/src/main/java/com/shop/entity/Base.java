package com.shop.entity;

import com.baomidou.mybatisplus.annotation.*;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;

public abstract class Base implements Serializable {
  private static final long serialVersionUID = 1L;

  @TableId(type = IdType.AUTO)
  private Long id;

  private LocalDateTime createdAt;

  @Version private Integer version;

  @TableLogic private Integer deleted;

  @TableField(exist = false)
  private Map<String, Object> params = new HashMap<String, Object>();
}
