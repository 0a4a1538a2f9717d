#include "mybatis/java.hpp"

#include <algorithm>

namespace sluice::mybatis {
namespace {

constexpr unsigned max_java_depth = 32;

class JavaParser {
 public:
  explicit JavaParser(JavaFile& file) : file_(file), at_(file.tokens.data()) {}

  void read() {
    while (!ended()) {
      if (take("package")) {
        file_.package = dotted_name();
      } else if (take("import")) {
        take("static");
        file_.imports.push_back(dotted_name());
      } else {
        JavaClass outside;
        member(outside, 0);
      }
    }
  }

 private:
  bool ended() const { return at_->kind == JavaToken::Kind::end; }
  bool at_word() const { return at_->kind == JavaToken::Kind::word; }

  const JavaToken& next() { return ended() ? *at_ : *at_++; }

  bool take(std::string_view text) {
    if (!at_->is(text)) return false;
    ++at_;
    return true;
  }

  /// Passes one token, or all that a bracket encloses.
  void skip() {
    int depth = 0;
    do {
      const JavaToken& token = next();
      if (token.is("(") || token.is("{") || token.is("[")) ++depth;
      if (token.is(")") || token.is("}") || token.is("]")) --depth;
    } while (depth > 0 && !ended());
  }

  /// What comes before the next of `symbols` that is in no bracket.
  JavaTokens until(std::string_view symbols) {
    const JavaToken* first = at_;
    while (!ended() &&
           (at_->kind != JavaToken::Kind::symbol || symbols.find(at_->text) == std::string_view::npos))
      skip();
    return {first, at_};
  }

  std::string dotted_name() {
    std::string name(next().text);
    while (at_->is(".") && !at_[1].is(".")) {
      ++at_;
      name.append(".").append(next().text);
    }
    return name;
  }

  Annotation annotation() {
    Annotation found{.name = {}, .line = at_->line};
    do found.name = next().text;
    while (take("."));
    if (!take("(")) return found;
    do {
      const bool named = at_word() && at_[1].is("=");
      const std::string_view name = named ? at_->text : "value";
      if (named) at_ += 2;
      found.arguments.emplace_back(name, until(",)"));
    } while (take(","));
    take(")");
    return found;
  }

  Declaration modifiers() {
    Declaration found;
    for (;;) {
      if (take("@")) {
        if (!at_->is("interface")) found.annotations.push_back(annotation());
      } else if (take("static")) {
        found.is_static = true;
      } else if (take("transient")) {
        found.is_transient = true;
      } else if (at_->is("non") && at_[1].is("-")) {
        at_ += 2;
      } else if (!take("public") && !take("protected") && !take("private") && !take("final") &&
                 !take("abstract") && !take("default") && !take("volatile") && !take("synchronized") &&
                 !take("native") && !take("sealed")) {
        return found;
      }
    }
  }

  JavaType type(unsigned depth = 0) {
    modifiers();
    if (take("?") && !take("extends") && !take("super")) return {"Object"};
    JavaType found{dotted_name()};
    if (depth < max_java_depth && take("<")) {
      do {
        if (!at_->is(">")) found.arguments.push_back(type(depth + 1));
      } while (take(","));
      take(">");
    }
    return with_dimensions(std::move(found));
  }

  JavaType with_dimensions(JavaType element) {
    bool array = false;
    while (take("[") || take("]") || take(".")) array = true;
    return array ? JavaType{"[]", {std::move(element)}} : element;
  }

  std::vector<JavaType> types() {
    std::vector<JavaType> found;
    do found.push_back(type());
    while (take(","));
    return found;
  }

  std::vector<std::string> type_parameters() {
    std::vector<std::string> names;
    if (!take("<")) return names;
    do {
      names.emplace_back(next().text);
      while (take("extends") || take("&")) type();
    } while (take(","));
    take(">");
    return names;
  }

  void name(Declaration& declared) {
    declared.line = at_->line;
    declared.name = next().text;
  }

  /// From after the `(`.
  std::vector<Declaration> parameters() {
    std::vector<Declaration> found;
    while (!ended() && !take(")")) {
      Declaration& parameter = found.emplace_back(modifiers());
      parameter.type = type();
      if (at_word()) name(parameter);
      parameter.type = with_dimensions(std::move(parameter.type));
      until(",)");
      take(",");
    }
    return found;
  }

  /// Always passes at least one token.
  void member(JavaClass& owner, unsigned depth) {
    const std::size_t first_line = at_->line;
    Declaration declared = modifiers();
    const bool record = at_->is("record") && at_[1].kind == JavaToken::Kind::word;
    if (depth < max_java_depth && (record || at_->is("class") || at_->is("interface") || at_->is("enum"))) {
      return class_declaration(std::move(declared), depth == 0 ? nullptr : &owner, depth);
    }
    type_parameters();
    if (!at_word()) return skip();
    declared.type = type();
    // A constructor has no name; its parameters and its body are passed over next.
    if (!at_word()) return;
    name(declared);
    if (!take("(")) return fields(owner, declared);

    JavaMethod method{std::move(declared), parameters(), first_line};
    until(";{");
    method.has_body = at_->is("{");
    skip();
    method.last_line = at_[-1].line;
    owner.methods.push_back(std::move(method));
  }

  void fields(JavaClass& owner, const Declaration& first) {
    JavaField field{first, {}};
    field.is_static |= owner.kind == JavaClass::Kind::interface;
    for (unsigned count = 0; count < 100; ++count) {
      field.type = with_dimensions(first.type);
      const JavaToken* const start = take("=") ? at_ : nullptr;
      until(",;");
      // The comma of `new HashMap<K, V>()` starts no other field.
      while (at_->is(",") && !(at_[1].kind == JavaToken::Kind::word &&
                               (at_[2].is("=") || at_[2].is(";") || at_[2].is(",")))) {
        ++at_;
        until(",;");
      }
      field.initializer = start != nullptr ? JavaTokens(start, at_) : JavaTokens();
      owner.fields.push_back(field);
      if (!take(",")) return;
      name(field);
    }
  }

  void class_declaration(Declaration declared, const JavaClass* outer, unsigned depth) {
    JavaClass& made = file_.classes.emplace_back();
    static_cast<Declaration&>(made) = std::move(declared);
    const JavaToken& keyword = next();
    if (keyword.is("interface")) made.kind = JavaClass::Kind::interface;
    if (keyword.is("enum")) made.kind = JavaClass::Kind::enum_;
    name(made);
    made.file = &file_;
    made.outer = outer;
    const std::string& scope = outer != nullptr ? outer->qualified_name : file_.package;
    made.qualified_name = scope.empty() ? made.name : scope.substr(0, 1000) + '.' + made.name;
    made.type_parameters = type_parameters();
    if (take("(")) {
      for (Declaration& component : parameters()) made.fields.push_back({std::move(component), {}});
    }
    if (take("extends")) made.extended = types();
    if (take("implements")) made.implemented = types();
    until("{");
    take("{");
    if (made.kind == JavaClass::Kind::enum_) enum_constants(made);
    while (!ended() && !take("}")) member(made, depth + 1);
  }

  void enum_constants(JavaClass& owner) {
    do {
      JavaField constant{modifiers(), {}};
      if (!at_word()) return;
      name(constant);
      if (take("(")) {
        constant.initializer = until(")");
        take(")");
      }
      until(",;}");
      owner.constants.push_back(std::move(constant));
    } while (take(","));
  }

  JavaFile& file_;
  const JavaToken* at_;
};

}  // namespace

JavaTokens Annotation::operator[](std::string_view argument) const {
  for (const auto& entry : arguments) {
    if (entry.first == argument) return entry.second;
  }
  return {};
}

const Annotation* Declaration::annotation(std::string_view wanted) const {
  const auto found = std::ranges::find(annotations, wanted, &Annotation::name);
  return found == annotations.end() ? nullptr : &*found;
}

std::unique_ptr<const JavaFile> parse_java(std::string path, std::string source) {
  auto file = std::make_unique<JavaFile>();
  file->path = std::move(path);
  file->source = std::move(source);
  file->tokens = tokenize_java(file->source);
  JavaParser(*file).read();
  return file;
}

}  // namespace sluice::mybatis
