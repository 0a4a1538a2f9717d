package shop;

@TableName("product")
public class Product {
  @TableId(type = IdType.AUTO)
  private Long id;
  private String name;
  private String category;
  private Integer priceCents;
}
