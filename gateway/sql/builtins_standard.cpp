#include "sql/builtin_lists.hpp"

namespace sluice::sql {
namespace {

// Those of the SQL standard and of ODBC's and JDBC's escape syntax.
constexpr FunctionGroup standard_functions[] = {
    {.names = "abs acos any_value array_agg ascii asin atan atan2 avg bit_length cardinality ceil ceiling "
              "char char_length character_length concat corr cos cosh cot count covar_pop covar_samp "
              "cume_dist curdate current_date curtime dayname dayofmonth dayofweek dayofyear degrees "
              "dense_rank every exp first_value floor greatest hour ifnull lag last_value lcase lead least "
              "left length listagg ln locate log log10 lower lpad ltrim max min minute mod month monthname "
              "now nth_value ntile octet_length overlay percent_rank percentile_cont percentile_disc pi "
              "power quarter radians rand rank repeat replace right round row_number rpad rtrim second sign "
              "sin sinh soundex space sqrt stddev_pop stddev_samp substring sum tan tanh timestampadd "
              "timestampdiff truncate ucase unnest upper var_pop var_samp week width_bucket year"},
    // Those that many engines share.
    {.names =
         "array_length bit_and bit_or bit_xor bitand bitnot bitor bitxor bool_and bool_or btrim chr "
         "concat_ws "
         "convert database date date_part date_trunc day decode difference format group_concat hex if "
         "initcap "
         "instr json_array json_arrayagg json_exists json_object json_objectagg json_query json_value "
         "last_day "
         "log2 median mode pow random regexp_count regexp_instr regexp_like regexp_replace regexp_substr "
         "regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy "
         "reverse "
         "split_part stddev string_agg substr time timestamp translate trunc user variance"},
    // SQL Server's and CData's. CONVERT takes a type first, which reads like a call.
    {.names =
         "atn2 binary charindex checksum choose count_big datalength dateadd datediff datediff_big "
         "datefromparts "
         "datename datepart datetime2 datetime2fromparts datetimefromparts datetrunc db_name decimal eomonth "
         "getdate getutcdate grouping_id hashbytes iif isdate isjson isnull isnumeric len nchar newid "
         "numeric "
         "nvarchar object_id object_name openjson parse patindex quotename replicate schema_name square "
         "stdev "
         "stdevp str string_split stuff switchoffset sysdatetime sysdatetimeoffset sysutcdatetime "
         "todatetimeoffset try_convert try_parse unicode var varbinary varchar varp"},
    // Oracle's and Db2's.
    {.names =
         "add_days add_months bigint days days_between dec digits double from_tz hextoraw integer lengthb "
         "lnnvl "
         "microsecond months_between nanvl next_day numtodsinterval numtoyminterval nvl nvl2 posstr "
         "ratio_to_report rawtohex remainder smallint strip substrb timestamp_format to_char to_clob to_date "
         "to_number to_timestamp to_timestamp_tz varchar_format week_iso"},
    // H2's and HSQLDB's.
    {.names =
         "array_contains array_get casewhen day_of_month day_of_week day_of_year formatdatetime h2version "
         "iso_day_of_week iso_week iso_year parsedatetime random_uuid regexp_matches unix_millis "
         "rownum system_range unix_timestamp uuid"},
};

// Of HSQLDB, and of SQL Server, Oracle, Derby and Dameng.
constexpr CredentialTables standard_credentials[] = {
    {"information_schema", "system_users"},
    {"sys", "link$ sql_logins syslogins sysusers user$ user_history$"},
    {"dbo", "syslogins"},
};

}  // namespace

const Builtins& standard_builtins() {
  static const Builtins builtins({standard_functions}, standard_credentials);
  return builtins;
}

}  // namespace sluice::sql
