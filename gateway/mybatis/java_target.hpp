#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "advice/nodes.hpp"
#include "mybatis/entity.hpp"

namespace sluice::mybatis {

/// Thrown with what a wrapper or an entity cannot express, such as "a join".
class Inexpressible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string java_string(std::string_view text);

/// The entity that a statement's table maps to, and how its columns and values are written in Java. Without
/// an entity in the workspace, the names follow MyBatis-Plus's conventions.
class JavaTarget {
 public:
  JavaTarget(Project& project, const sql::Statement& statement);

  const std::string& type() const { return type_; }
  /// The variable that holds its mapper.
  std::string mapper() const { return camel_case_of_type() + "Mapper"; }
  std::string camel_case_of_type() const;
  const std::optional<Entity>& entity() const { return entity_; }

  /// These take a column or a name, and throw Inexpressible if it has no property.
  std::string getter(advice::Node column);
  std::string setter(advice::Node column);

  /// An expression of the property's type; nothing if `value` is neither a constant nor a placeholder.
  std::optional<std::string> value(advice::Node value, advice::Node column);

  /// The Java variable that stands for a placeholder.
  std::string variable(const sql::Placeholder& placeholder, std::string_view hint = {});

 private:
  Entity::Field field(advice::Node column);

  const sql::Statement& statement_;
  Notes& notes_;
  std::optional<Entity> entity_;
  std::string type_;
  std::map<std::uint32_t, std::string> variables_;
  std::map<std::string, unsigned> uses_;
};

}  // namespace sluice::mybatis
