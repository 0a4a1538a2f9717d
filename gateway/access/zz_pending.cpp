#include "access/errors.hpp"
#include "access/shapes.hpp"

namespace sluice::access {

[[gnu::weak]] Error error_for(const View&, const sql::Statement&, const source::DatabaseError& error) {
  return error;
}
[[gnu::weak]] std::string notices_for(const View&, const sql::Statement&, std::string notices) {
  return notices;
}
[[gnu::weak]] std::vector<std::string> unmatched_rules(const View&) {
  return {};
}

}  // namespace sluice::access
