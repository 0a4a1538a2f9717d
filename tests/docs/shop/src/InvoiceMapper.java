package shop;

public interface InvoiceMapper {
  List<Map<String, Object>> find(@Param("customer") Long customer, @Param("status") String status);

  int purge(@Param("before") LocalDate before);
}
