#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The declarations in a Java source file. Bodies are skipped, and what cannot be understood is passed over.
namespace sluice::mybatis {

struct JavaToken {
  enum class Kind : std::uint8_t { end, word, string, text_block, symbol };

  Kind kind = Kind::end;
  /// Of a string or a character: what stands between the quotes.
  std::string_view text;
  std::uint32_t line = 0;

  bool is(std::string_view other) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == other;
  }
};

using JavaTokens = std::span<const JavaToken>;

/// As written. An array is a type named `[]` with one argument.
struct JavaType {
  std::string name;
  std::vector<JavaType> arguments{};
};

struct Annotation {
  std::string_view name;  ///< Without its package.
  std::size_t line = 0;
  std::vector<std::pair<std::string_view, JavaTokens>> arguments{};

  /// Empty if it is not given.
  JavaTokens operator[](std::string_view argument) const;
};

struct Declaration {
  std::string name;
  JavaType type;  ///< Of a field or a parameter, or what a method returns.
  std::vector<Annotation> annotations;
  std::size_t line = 0;  ///< That of the name.
  bool is_static = false, is_transient = false;

  const Annotation* annotation(std::string_view wanted) const;
};

struct JavaField : Declaration {
  JavaTokens initializer;
};

struct JavaMethod : Declaration {
  std::vector<Declaration> parameters;
  std::size_t first_line = 0, last_line = 0;
  bool has_body = false;
};

struct JavaFile;

struct JavaClass : Declaration {
  enum class Kind : std::uint8_t { class_, interface, enum_ };

  Kind kind = Kind::class_;
  const JavaFile* file = nullptr;
  const JavaClass* outer = nullptr;
  std::string qualified_name;  ///< With dots, also for a nested class.
  std::vector<std::string> type_parameters;
  std::vector<JavaType> extended, implemented;
  std::vector<JavaField> fields;  ///< Also the components of a record.
  std::vector<JavaMethod> methods;
  std::vector<JavaField> constants;  ///< Of an enum; the initializer is the arguments.
};

struct JavaFile {
  std::string path, source, package;
  std::vector<std::string> imports;
  std::vector<JavaToken> tokens;  ///< The last is of kind `end`.
  std::deque<JavaClass> classes;  ///< An outer class comes before those in it.
};

std::vector<JavaToken> tokenize_java(std::string_view source);

/// The text that a string or a text block spells.
std::string string_of(const JavaToken& token);

std::unique_ptr<const JavaFile> parse_java(std::string path, std::string source);

}  // namespace sluice::mybatis
