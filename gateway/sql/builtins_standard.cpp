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
};

}  // namespace

const Builtins& standard_builtins() {
  static const Builtins builtins({standard_functions}, {});
  return builtins;
}

}  // namespace sluice::sql
